/** One queue: its traffic, consumers, bindings and messages. */
import { path } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { count, plural, value } from '../lib/format.js';
import { trafficCharts } from '../ui/chart.js';
import { consumerTable } from '../ui/consumer-table.js';
import { messageBrowser } from '../ui/messages.js';
import { moveAll, publish, purge, replayAll, togglePause } from '../ui/operations.js';
import { button, card, empty, exchangeLink, failure, heading, notice, pairs, stat } from '../ui/parts.js';
import { queueBadges } from '../ui/queue-table.js';
import { table } from '../ui/table.js';

const MAX_ROWS = 50;

export async function queue(view) {
  const resource = path`queues/${view.vhost}/${view.params.name ?? ''}`;
  const [found, bindings] = await Promise.all([view.get(resource), view.get(`${resource}/bindings`)]);
  view.history.record({ ...found, ...found.message_stats });
  // Somebody may be allowed to watch a queue but not to read it.
  const messages = await messageBrowser(view, found).catch((error) =>
    error.status > 0 ? failure(error) : Promise.reject(error));
  return [
    heading(found.name, [found.durable ? 'Durable queue' : 'Queue', queueBadges(found)], actions(view, found)),
    found.paused && notice('warn', 'This queue is paused. It takes messages in and delivers none.'),
    h('div.stats',
      stat('Ready', count(found.messages_ready), 'waiting for a consumer'),
      stat('Unacknowledged', count(found.messages_unacknowledged), `held by ${plural(found.consumers, 'consumer')}`),
      stat('Delayed', count(found.messages_delayed), 'waiting for a retry'),
      stat('Published', count(found.message_stats?.publish), 'since the broker started')),
    trafficCharts(view.history),
    h('div.columns', consumers(view, found.consumer_details), routes(view, found, bindings)),
    messages,
  ];
}

const actions = (view, found) => [
  button('Publish', () => publish(view, found)),
  button(found.paused ? 'Resume' : 'Pause', () => togglePause(view, found)),
  h('button', { disabled: !found.messages_ready, onclick: () => moveAll(view, found) }, 'Move'),
  h('button', { disabled: !found.messages_ready, onclick: () => replayAll(view, found) }, 'Replay'),
  h('button', { disabled: !found.messages_ready && !found.messages_delayed, onclick: () => purge(view, found) }, 'Purge'),
];

const firstOf = (all) => all.length > MAX_ROWS && h('small', `The first ${MAX_ROWS} of ${count(all.length)}`);

const consumers = (view, all) =>
  card('Consumers', firstOf(all),
    all.length > 0
      ? consumerTable(view, all.slice(0, MAX_ROWS))
      : empty('consumers', 'Nobody consumes from this queue'));

function routes(view, found, bindings) {
  const rule = ({ routing_key: key, arguments: match }) => (Object.keys(match).length > 0 ? `${key} ${value(match)}` : key);
  const settings = { ...(found.policy && { policy: found.policy }), ...found.effective_arguments };
  const columns = [
    { title: 'From exchange', cell: (binding) => exchangeLink(view, binding.source, binding.routing_key) },
    { title: 'Key', cell: (binding) => h('code', rule(binding)) },
  ];
  return card('Bindings and arguments', firstOf(bindings),
    table(columns, bindings.slice(0, MAX_ROWS), (binding) => JSON.stringify([binding.source, rule(binding)])),
    Object.keys(settings).length > 0 && h('div.padded', pairs(settings)));
}
