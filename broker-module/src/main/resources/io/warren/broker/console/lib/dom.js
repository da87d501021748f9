/** Builds elements and updates them in place. No string is ever parsed as markup. */
const SVG = 'http://www.w3.org/2000/svg';
const HANDLERS = ['onclick', 'oninput', 'onchange', 'onsubmit'];

/** Control characters, and those that reorder or hide the text around them. */
const INVISIBLE = /[\p{Cc}\u061c\u200b\u200e\u200f\u2028-\u202e\u2066-\u2069\ufeff]/gu;

const escape = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** Text with its invisible characters spelt out. */
export const visible = (text) => text.replace(INVISIBLE, escape);

/** A text node that keeps its line breaks and tabs. */
export const lines = (text) =>
  new Text(text.replaceAll('\r\n', '\n').replace(INVISIBLE, (c) => ('\n\t'.includes(c) ? c : escape(c))));

/** An HTML element: h('a.quiet', {href}, 'text', [more]). The attributes are optional. */
export const h = (selector, ...rest) => build((tag) => document.createElement(tag), selector, rest);

/** Like h, for SVG. */
export const s = (selector, ...rest) => build((tag) => document.createElementNS(SVG, tag), selector, rest);

function build(create, selector, rest) {
  const [tag, ...classes] = selector.split('.');
  const element = create(tag);
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (HANDLERS.includes(name)) {
      element[name] = value;
    } else if (value != null && value !== false) {
      element.setAttribute(name, value === true ? '' : value);
    }
  }
  element.classList.add(...classes);
  element.append(...nodes(rest));
  return element;
}

const nodes = (children) =>
  children
    .flat(Infinity)
    .filter((child) => child != null && child !== false && child !== '')
    .map((child) => (child instanceof Node ? child : new Text(visible(String(child)))));

/**
 * Makes the parent's children look like these, changing only what differs, so that focus, typed
 * text, selections and open details outlive a poll. A data-key gives an element its identity.
 */
export function patch(parent, ...children) {
  const wanted = nodes(children);
  const wantedKinds = new Set(wanted.map(kind));
  const spare = new Map();
  for (const old of [...parent.childNodes]) {
    if (!wantedKinds.has(kind(old))) old.remove();
    else if (spare.has(kind(old))) spare.get(kind(old)).push(old);
    else spare.set(kind(old), [old]);
  }
  let next = parent.firstChild;
  for (const fresh of wanted) {
    const node = spare.get(kind(fresh))?.shift() ?? fresh;
    if (node !== fresh) copy(fresh, node);
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
  }
  for (const unused of spare.values()) unused.forEach((node) => node.remove());
}

const kind = (node) => `${node.nodeName} ${node.dataset?.key ?? node.classList?.[0] ?? ''}`;

function copy(from, to) {
  if (to instanceof Text) {
    if (to.data !== from.data) to.data = from.data;
    return;
  }
  for (const name of to.getAttributeNames()) {
    if (!from.hasAttribute(name) && name !== 'open') to.removeAttribute(name);
  }
  for (const { name, value } of from.attributes) {
    if (to.getAttribute(name) !== value) to.setAttribute(name, value);
  }
  for (const name of HANDLERS) to[name] = from[name];
  const { value } = from;
  patch(to, [...from.childNodes]);
  if (to.matches('input, select') && to !== document.activeElement) to.value = value;
}
