/** What is on screen is named by the address, #/PAGE?vhost=…&…, so it can be shared and reloaded. */
const NAVIGATED = 'hashchange';

function parse() {
  const [, page, query] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/s);
  return { page: page || 'overview', params: Object.fromEntries(new URLSearchParams(query)) };
}

export function here(vhosts) {
  const { page, params } = parse();
  return { page, params, vhost: params.vhost ?? (vhosts.includes('/') ? '/' : (vhosts[0] ?? '/')) };
}

export function href(page, params = {}) {
  const query = new URLSearchParams(Object.entries(params).filter(([, value]) => value != null));
  return `#/${page}${query.size > 0 ? '?' : ''}${query}`;
}

/** Changes parameters of this page without a new entry in the browser's history. */
export function adjust(changes) {
  const { page, params } = parse();
  history.replaceState(null, '', href(page, { ...params, ...changes }));
  dispatchEvent(new Event(NAVIGATED));
}

export const onNavigation = (listener) => addEventListener(NAVIGATED, listener);
