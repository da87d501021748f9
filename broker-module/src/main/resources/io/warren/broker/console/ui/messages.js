/** The message browser. Looking takes nothing from the queue, and the list holds still to be read. */
import { path } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { ago, bytes, clock, exchangeName, value } from '../lib/format.js';
import { adjust } from '../lib/location.js';
import { icon } from './icons.js';
import { discardOne, replayOne } from './operations.js';
import { badge, button, card, empty, pairs, queueLink } from './parts.js';
import { payload, preview } from './payload.js';
import { pager } from './table.js';

const PAGE_SIZE = 20;
const SHOWN_BYTES = 16 * 1024;
const REASONS = new Map([
  ['rejected', 'Rejected by a consumer'],
  ['expired', 'Expired'],
  ['maxlen', 'Pushed out of a full queue'],
  ['delivery_limit', 'Delivered too many times'],
]);

export async function messageBrowser(view, queue) {
  const ready = queue.messages_ready;
  const page = Math.max(1, Math.floor(view.params.page) || 1);
  const offset = (page - 1) * PAGE_SIZE;
  const resource = path`queues/${queue.vhost}/${queue.name}/messages`;
  const load = async () => ({
    messages: await view.get(resource, { offset, count: PAGE_SIZE, truncate: SHOWN_BYTES }),
    time: Date.now(),
  });
  let list = await view.keep(`page ${page}`, load);
  if (list.messages.length === 0 && ready > offset) list = await view.keep(`page ${page}`, load, 0);
  const { messages, time } = list;
  if (messages.length === 0 && page > 1) adjust({ page: null });
  return card('Messages',
    [messages.length > 0 && h('small', `as of ${clock(time)}`), button('Refresh', () => view.reload())],
    messages.length > 0
      ? h('ol.messages', messages.map((message, i) => row(view, queue, message, offset + i + 1)))
      : empty('queues', 'No message is waiting', 'Messages that consumers hold are not shown.'),
    pager({ page, page_size: PAGE_SIZE, item_count: messages.length, filtered_count: Math.max(ready, offset + messages.length) }));
}

/** Why and where the message last failed. Any client can set these headers, in any shape. */
function lastFailure({ properties: { headers = {} } }) {
  const death = headers['x-death']?.[0];
  const parked = headers['x-parked-reason'];
  if (!death?.queue && !parked) return null;
  const optional = (name) => (name in headers ? value(headers[name]) : null);
  return {
    queue: death?.queue && value(death.queue),
    time: typeof death?.time === 'number' && death.time * 1000,
    cause: optional('x-warren-exception') ?? optional('x-warren-reason') ?? REASONS.get(death?.reason) ?? value(parked ?? 'Dead-lettered'),
    listener: optional('x-warren-listener'),
    attempts: optional('x-warren-attempts'),
  };
}

function row(view, queue, message, position) {
  const failed = lastFailure(message);
  return h('li', { 'data-key': message.id },
    h('details',
      h('summary',
        h('span.position', position),
        h('span.gist',
          failed && h('strong.cause', failed.cause),
          h('code', preview(message)),
          h('small', facts(message, failed).filter(Boolean).join(' · '))),
        message.redelivered && !failed && badge('redelivered')),
      details(view, message, failed)),
    h('div.actions',
      failed && button([icon('replay'), 'Replay'], () => replayOne(view, queue, message)),
      button('Discard', () => discardOne(view, queue, message), 'plain')));
}

const facts = (message, failed) => [
  failed?.queue ? `from ${failed.queue}` : `${exchangeName(message.exchange)} → ${message.routing_key || '(no key)'}`,
  failed?.listener,
  failed?.attempts && `attempts: ${failed.attempts}`,
  failed?.time && ago(failed.time),
  bytes(message.payload_bytes),
];

function details(view, message, failed) {
  const { headers = {}, ...properties } = message.properties;
  return h('div.detail',
    h('div',
      h('h3', message.payload_bytes > SHOWN_BYTES ? `Body: the start of ${bytes(message.payload_bytes)}` : 'Body'),
      payload(message),
      failed?.queue && h('p', 'A replay sends it to ', queueLink(view, failed.queue), '.')),
    h('div',
      h('h3', 'Properties'),
      pairs({ exchange: exchangeName(message.exchange), routing_key: message.routing_key, ...properties }),
      Object.keys(headers).length > 0 && [h('h3', 'Headers'), pairs(headers)]));
}
