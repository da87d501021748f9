/** Tables. Their order and page are parameters of the address, and the broker does the work. */
import { h } from '../lib/dom.js';
import { count } from '../lib/format.js';
import { adjust } from '../lib/location.js';

const PAGE_SIZE = 50;

/** A column is {title, cell(row), numeric, sort}. Given the parameters, those with a sort are buttons. */
export function table(columns, rows, keyOf, params) {
  return h('div.scroller',
    h('table',
      h('thead', h('tr', columns.map((column) => header(column, params)))),
      h('tbody', rows.map((row) =>
        h('tr', { 'data-key': keyOf(row) },
          columns.map((column) => h('td', { class: column.numeric && 'numeric' }, column.cell(row))))))));
}

function header({ title, numeric, sort }, params) {
  const active = params && sort === (params.sort ?? 'name');
  const descending = active && params.order === 'descending';
  const order = (active ? !descending : numeric) ? 'descending' : null;
  return h('th',
    { 'scope': 'col', 'class': numeric && 'numeric', 'aria-sort': active && (descending ? 'descending' : 'ascending') },
    params && sort ? h('button', { onclick: () => adjust({ sort, order, page: null }) }, title) : title);
}

/** A figure that fades when it is zero, so that the others stand out. */
export const figure = (number, format = count) => h('span', { class: !number && 'faint' }, format(number ?? 0));

/** The page of a list that the address names, or the first if the list has shrunk below it. */
export async function loadPage(view, resource, columns) {
  const { filter, sort, order, page } = view.params;
  const query = { columns, sort, name: filter, sort_reverse: order && true, page_size: PAGE_SIZE };
  try {
    return await view.get(resource, { ...query, page: page ?? 1 });
  } catch (error) {
    if (error.status === 400 && page) return view.get(resource, { ...query, page: 1 });
    throw error;
  }
}

export function pager({ page, page_size: size, item_count: shown, filtered_count: total }) {
  const skipped = (page - 1) * size;
  const step = (label, to, disabled) => h('button', { disabled, onclick: () => adjust({ page: to }) }, label);
  return (page > 1 || total > size) &&
    h('footer.pager',
      h('span', `${count(skipped + Math.min(1, shown))}–${count(skipped + shown)} of ${count(total)}`),
      step('Previous', page - 1, page <= 1),
      step('Next', page + 1, skipped + size >= total));
}
