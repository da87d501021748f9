/** Consumers as rows: message-driven beans and others in the server, and AMQP clients. */
import { h } from '../lib/dom.js';
import { count } from '../lib/format.js';
import { badge, queueLink } from './parts.js';
import { figure, table } from './table.js';

const name = (consumer) =>
  h('div.labelled',
    h('span.name', consumer.consumer_tag),
    consumer.exclusive && badge('exclusive'),
    consumer.active === false && badge('standing by'),
    !consumer.ack_required && badge('auto-ack'));

const origin = (view, { embedded, channel_details: channel }) =>
  embedded
    ? badge('in the server', 'info')
    : h('a', { href: view.href('connections', { filter: channel.connection_name }) }, `${channel.peer_host}:${channel.peer_port}`);

export function consumerTable(view, consumers, withQueue) {
  const columns = [
    { title: 'Consumer', cell: name },
    withQueue && { title: 'Queue', cell: (consumer) => queueLink(view, consumer.queue.name) },
    { title: 'Runs', cell: (consumer) => origin(view, consumer) },
    { title: 'Holds', numeric: true, cell: (consumer) => figure(consumer.messages_unacknowledged) },
    { title: 'Prefetch', numeric: true, cell: ({ prefetch_count: most }) => (most ? count(most) : 'no limit') },
  ];
  const keyOf = (each) => JSON.stringify([each.queue.name, each.channel_details.name, each.consumer_tag]);
  return table(columns.filter(Boolean), consumers, keyOf);
}
