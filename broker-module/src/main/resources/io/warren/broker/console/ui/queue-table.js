/** Queues as rows, and the badges that say what state a queue is in. */
import { h } from '../lib/dom.js';
import { rate } from '../lib/format.js';
import { badge, queueLink } from './parts.js';
import { figure, table } from './table.js';

const IN = 'message_stats.publish_details.rate';
const OUT = 'message_stats.deliver_get_details.rate';

/** The fields that a row needs. */
export const QUEUE_FIELDS =
  `name,vhost,durable,exclusive,paused,parking,consumers,messages_ready,messages_unacknowledged,${IN},${OUT}`;

export const queueBadges = (queue) => [
  queue.paused && badge('paused', 'warn'),
  queue.parking && badge('parked messages', queue.messages_ready > 0 ? 'warn' : null),
  !queue.parking && queue.messages_ready > 0 && queue.consumers === 0 && badge('no consumer'),
  queue.exclusive ? badge('exclusive') : !queue.durable && badge('transient'),
];

const numbers = (title, sort, format) => ({
  title,
  sort,
  numeric: true,
  cell: (queue) => figure(sort.split('.').reduce((fields, name) => fields?.[name], queue), format),
});

export function queueTable(view, queues, params) {
  const name = (queue) =>
    h('div.labelled',
      queueLink(view, queue.name, queue.vhost),
      queue.vhost !== view.vhost && badge(queue.vhost, 'info'),
      queueBadges(queue));
  const columns = [
    { title: 'Queue', sort: 'name', cell: name },
    numbers('Ready', 'messages_ready'),
    numbers('Unacknowledged', 'messages_unacknowledged'),
    numbers('Consumers', 'consumers'),
    numbers('In', IN, rate),
    numbers('Out', OUT, rate),
  ];
  return table(columns, queues, (queue) => JSON.stringify([queue.vhost, queue.name]), params);
}
