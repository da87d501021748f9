/** The management API. The login is kept for this tab only, and sent with every request. */
const LOGIN = 'warren.login';
const READ_TIMEOUT = 30_000;

/** A refusal, or with status 0 a broker that did not answer. */
export class ApiError extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

export const hasLogin = () => sessionStorage.getItem(LOGIN) !== null;

export const logOut = () => sessionStorage.removeItem(LOGIN);

export async function logIn(user, password) {
  const bytes = new TextEncoder().encode(`${user}:${password}`);
  sessionStorage.setItem(LOGIN, btoa(String.fromCharCode(...bytes)));
  try {
    await get('whoami');
  } catch (error) {
    logOut();
    throw error;
  }
}

/** A template tag that makes each value one segment: path`queues/${vhost}/${name}`. */
export function path(literals, ...names) {
  // Browsers resolve these even when encoded, and the request would reach another object.
  if (names.some((name) => name === '.' || name === '..')) {
    throw new ApiError(400, 'A browser cannot address the names "." and "..". Use the command line.');
  }
  return String.raw(literals, ...names.map(encodeURIComponent));
}

export function get(resource, query = {}, signal = undefined) {
  const given = Object.entries(query).filter(([, value]) => value !== '' && value != null);
  const timeout = AbortSignal.timeout(READ_TIMEOUT);
  return send('GET', `${resource}?${new URLSearchParams(given)}`, undefined,
    signal ? AbortSignal.any([signal, timeout]) : timeout);
}

export async function send(method, resource, body, signal) {
  let response, text;
  try {
    response = await fetch(`api/${resource}`, {
      method,
      signal,
      body: JSON.stringify(body),
      headers: {
        'Authorization': `Basic ${sessionStorage.getItem(LOGIN)}`,
        'Content-Type': 'application/json',
        'X-Requested-With': 'console', // Keeps the browser's own login dialog away.
      },
    });
    text = await response.text();
  } catch {
    throw new ApiError(0, 'The broker cannot be reached.');
  }
  const answer = response.headers.get('Content-Type')?.includes('json') ? parse(text) : null;
  if (!response.ok) {
    throw new ApiError(response.status, answer?.reason ?? `The server answered ${response.status}.`);
  }
  return answer;
}

/** A header may be a 64-bit integer, which a Number would round: it keeps its digits as text. */
function parse(text) {
  const exact = (name, value, context) =>
    Number.isInteger(value) && !Number.isSafeInteger(value) ? (context?.source ?? value) : value;
  return /\d{16}/.test(text) ? JSON.parse(text, exact) : JSON.parse(text);
}

/** Null in place of an object that does not exist. */
export const optional = (request) =>
  request.catch((error) => (error.status === 404 ? null : Promise.reject(error)));
