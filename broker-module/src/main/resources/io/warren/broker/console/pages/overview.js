/** The whole broker at a glance, with whatever needs an operator first. */
import { h } from '../lib/dom.js';
import { bytes, count, duration, plural } from '../lib/format.js';
import { trafficCharts } from '../ui/chart.js';
import { badge, card, empty, heading, notice, stat } from '../ui/parts.js';
import { QUEUE_FIELDS, queueTable } from '../ui/queue-table.js';

const DEEPEST = 8;

export async function overview(view) {
  const { totals, node, history } = view.broker;
  const { queue_totals: depth, object_totals: objects } = totals;
  const { items } = await view.get('queues',
    { page: 1, page_size: DEEPEST, sort: 'messages', sort_reverse: true, columns: QUEUE_FIELDS });
  const blocked = node?.disk_free_alarm;
  return [
    heading('Overview',
      [`Warren ${totals.product_version}`, node && `up ${duration(node.uptime / 1000)}`].filter(Boolean).join(' · '),
      node && (blocked ? badge('Publishers are blocked', 'bad') : badge('Running', 'good'))),
    h('div.notices', notices(view)),
    h('div.stats',
      stat('Messages', count(depth.messages), `${count(depth.messages_unacknowledged)} unacknowledged`),
      stat('Queues', count(objects.queues), plural(objects.exchanges, 'exchange')),
      stat('Consumers', count(objects.consumers), plural(objects.connections, 'connection')),
      node && stat('Memory', bytes(node.mem_used), `of ${bytes(node.mem_limit)}`),
      node && stat('Disk free', bytes(node.disk_free), `blocks below ${bytes(node.disk_free_limit)}`)),
    trafficCharts(history),
    card('Deepest queues', h('a', { href: view.href('queues') }, 'All queues'),
      items.length > 0
        ? queueTable(view, items)
        : empty('queues', 'No queues yet', 'They appear when a client declares one or a bean is deployed.')),
  ];
}

function notices(view) {
  const { totals, node, inDoubt } = view.broker;
  const parked = totals.queue_totals.messages_parked;
  const link = (page) => h('a', { href: view.href(page) }, 'Review');
  return [
    node?.disk_free_alarm && notice('bad', 'The disk is nearly full. Publishers wait until there is room.'),
    parked > 0 && notice('warn', `${plural(parked, 'message')} failed and ${parked === 1 ? 'is' : 'are'} parked. `, link('parked')),
    inDoubt > 0 && notice('warn', `${plural(inDoubt, 'transaction')} in doubt. `, link('transactions')),
  ];
}
