/** The queues of a virtual host, a page at a time. */
import { path } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { count, plural } from '../lib/format.js';
import { empty, filterBox, heading } from '../ui/parts.js';
import { QUEUE_FIELDS, queueTable } from '../ui/queue-table.js';
import { loadPage, pager } from '../ui/table.js';

export async function queues(view) {
  const list = await loadPage(view, path`queues/${view.vhost}`, QUEUE_FIELDS);
  const matching = view.params.filter ? `${count(list.filtered_count)} of ` : '';
  return [
    heading('Queues', `${matching}${plural(list.total_count, 'queue')}`, filterBox(view, 'Filter by name')),
    h('div.card',
      list.items.length > 0 ? queueTable(view, list.items, view.params)
        : list.total_count > 0 ? empty('search', 'No queue matches', 'The filter looks for its text anywhere in a name.')
        : empty('queues', 'No queues yet', 'They appear when a client declares one or a bean is deployed.'),
      pager(list)),
  ];
}
