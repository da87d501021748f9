/** A message's body: indented if it is JSON, as a hex dump if it is not text. */
import { h, lines } from '../lib/dom.js';

const JSON_TOKEN = /"(?:[^"\\]|\\.)*"(?:\s*:)?|\{\s*\}|\[\s*\]|[{}[\],]|[^\s{}[\],]+/g;
const MAX_INDENT = 16;
const DUMPED_BYTES = 1024;
const ROW_BYTES = 16;

const isText = (message) => message.payload_encoding === 'string';

export function preview(message) {
  if (message.payload_bytes === 0) return '(empty)';
  return isText(message) ? message.payload.slice(0, 200).replace(/[ \t\r\n]+/g, ' ') : '(binary)';
}

export function payload(message) {
  const text = message.payload;
  const content = !isText(message) ? lines(dump(atob(text))) : isJson(text) ? indent(text) : lines(text);
  return h('pre.payload', { tabindex: 0 }, content);
}

function isJson(text) {
  try {
    return typeof JSON.parse(text) === 'object';
  } catch {
    return false;
  }
}

/** Works on the tokens: parsing and printing would round long numbers and drop repeated names. */
function indent(json) {
  let depth = 0;
  const newLine = () => `\n${'  '.repeat(Math.min(depth, MAX_INDENT))}`;
  return json.match(JSON_TOKEN).map((token) => {
    if (token === '{' || token === '[') depth++;
    if (token === '}' || token === ']') depth--;
    if (/^[{[,]$/.test(token)) return lines(token + newLine());
    if (/^[}\]]$/.test(token)) return lines(newLine() + token);
    if (token.endsWith(':')) return lines(`${token} `);
    return h(token.startsWith('"') ? 'span.green' : 'span.blue', lines(token));
  });
}

function dump(bytes) {
  const hex = (number, digits) => number.toString(16).padStart(digits, '0');
  const rows = [];
  for (let at = 0; at < Math.min(bytes.length, DUMPED_BYTES); at += ROW_BYTES) {
    const row = bytes.slice(at, at + ROW_BYTES);
    const codes = [...row].map((byte) => hex(byte.charCodeAt(0), 2)).join(' ');
    rows.push(`${hex(at, 4)}  ${codes.padEnd(3 * ROW_BYTES)} ${row.replace(/[^ -~]/g, '.')}`);
  }
  return rows.join('\n') + (bytes.length > DUMPED_BYTES ? '\n…' : '');
}
