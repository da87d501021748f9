/** The small pieces that pages are made of. */
import { h } from '../lib/dom.js';
import * as format from '../lib/format.js';
import { adjust } from '../lib/location.js';
import { icon } from './icons.js';

export const heading = (title, subtitle, ...actions) =>
  h('header.heading', h('div', h('h1', title), h('p', subtitle)), h('div.actions', actions));

export const card = (title, tools, ...content) =>
  h('section.card', { 'data-key': title }, h('header', h('h2', title), h('div.actions', tools)), content);

export const stat = (label, figure, note) =>
  h('div.stat.card', h('span', label), h('strong', figure), h('small', note));

export const badge = (text, tone) => h('span', { class: `badge ${tone ?? ''}` }, text);

export const button = (label, onclick, tone) => h('button', { type: 'button', class: tone, onclick }, label);

export const field = (label, control) => h('label.field', h('span', label), control);

export const notice = (tone, ...content) => h('div', { class: `notice ${tone}` }, icon('warning'), h('span', content));

export const empty = (symbol, title, advice) => h('div.empty', icon(symbol), h('h3', title), h('p', advice));

export function failure({ status, message }) {
  const title = { 0: 'No answer', 401: 'Not allowed', 404: 'Not found' }[status] ?? 'That did not work';
  return h('div.card', { role: 'alert' }, empty('warning', title, message));
}

/** The choices are [value, label] pairs. */
export const select = (choices, chosen, choose) =>
  h('select', { onchange: (event) => choose(event.target.value) },
    choices.map(([value, label]) => h('option', { value, selected: value === chosen }, label)));

/** A search box that is bound to the parameter "filter". */
export const filterBox = (view, label) =>
  h('label.search', icon('search'),
    h('input', {
      'type': 'search',
      'aria-label': label,
      'placeholder': label,
      'value': view.params.filter ?? '',
      'oninput': (event) => adjust({ filter: event.target.value || null, page: null }),
    }));

export const pairs = (fields) =>
  h('dl.pairs', Object.entries(fields).map(([name, value]) => [h('dt', name), h('dd', format.value(value))]));

export const queueLink = (view, name, vhost = view.vhost) =>
  h('a.name', { href: view.href('queue', vhost === view.vhost ? { name } : { vhost, name }) }, name);

export const exchangeLink = (view, exchange, key) =>
  h('a.name', { href: view.href('routing', { exchange, key }) }, format.exchangeName(exchange));
