/** Everything that consumes in a virtual host. */
import { path } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { plural } from '../lib/format.js';
import { consumerTable } from '../ui/consumer-table.js';
import { empty, heading } from '../ui/parts.js';
import { loadPage, pager } from '../ui/table.js';

export async function consumers(view) {
  const list = await loadPage(view, path`consumers/${view.vhost}`);
  return [
    heading('Consumers', `${plural(list.total_count, 'consumer')}. A message-driven bean goes by its name.`),
    h('div.card',
      list.items.length > 0
        ? consumerTable(view, list.items, true)
        : empty('consumers', 'Nobody is consuming', 'Deploy a message-driven bean, or subscribe with an AMQP client.'),
      pager(list)),
  ];
}
