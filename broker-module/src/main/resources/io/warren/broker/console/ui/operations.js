/** What an operator can do to a queue and its messages. */
import { path, send } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { count, plural } from '../lib/format.js';
import { act, ask } from './dialog.js';
import { field } from './parts.js';

const BATCH = 5000;
const GONE = 'The message is no longer waiting in this queue.';

const pathOf = (queue) => path`queues/${queue.vhost}/${queue.name}`;

/** Stops at the depth that the operator saw, or messages that fail again would come round for ever. */
async function inBatches(queue, task, operation, fields) {
  const total = queue.messages_ready;
  let done = 0;
  let after;
  do {
    task.report(done, total);
    const most = Math.min(BATCH, total - done);
    const outcome = await send('POST', `${pathOf(queue)}/${operation}`, { ...fields, after, count: most });
    done += outcome.moved ?? outcome.replayed;
    after = outcome.last;
  } while (after && done < total && !task.isCancelled());
  return done === total ? plural(done, 'message') : `${count(done)} of ${plural(total, 'message')}`;
}

export const replayOne = (view, queue, { id }) =>
  act(view, async () => {
    const { replayed, skipped } = await send('POST', `${pathOf(queue)}/replay`, { ids: [id] });
    if (replayed === 0) throw new Error(skipped > 0 ? 'It stays here: its queue is gone or full.' : GONE);
    return 'Replayed 1 message.';
  });

export const replayAll = (view, queue) =>
  ask(view, {
    title: `Replay ${plural(queue.messages_ready, 'message')}?`,
    text: 'Each goes back to the queue in which it failed, with a fresh set of attempts. It stays here if that queue is gone or full.',
    verb: 'Replay',
    work: async (fields, task) => `Replayed ${await inBatches(queue, task, 'replay')}.`,
  });

export const moveAll = (view, queue) =>
  ask(view, {
    title: `Move ${plural(queue.messages_ready, 'message')}`,
    text: 'They go unchanged, and in order, to the end of another queue.',
    fields: field('To the queue', h('input', { name: 'destination', required: true })),
    verb: 'Move',
    work: async (fields, task) => `Moved ${await inBatches(queue, task, 'move', fields)} to ${fields.destination}.`,
  });

export const discardOne = (view, queue, { id }) =>
  ask(view, {
    title: 'Discard this message?',
    text: 'It is not dead-lettered, and cannot be brought back.',
    verb: 'Discard',
    dangerous: true,
    work: async () => {
      const { discarded } = await send('POST', `${pathOf(queue)}/discard`, { ids: [id] });
      if (discarded === 0) throw new Error(GONE);
      return 'Discarded 1 message.';
    },
  });

export const purge = (view, queue) =>
  ask(view, {
    title: `Purge ${queue.name}?`,
    text: `Every waiting message (now ${count(queue.messages_ready + queue.messages_delayed)}) is deleted for good. Those that consumers hold stay.`,
    verb: 'Purge',
    dangerous: true,
    work: async () => {
      await send('DELETE', `${pathOf(queue)}/contents`);
      return `Purged ${queue.name}.`;
    },
  });

export const togglePause = (view, queue) =>
  act(view, async () => {
    await send(queue.paused ? 'DELETE' : 'PUT', `${pathOf(queue)}/pause`);
    return `${queue.paused ? 'Resumed' : 'Paused'} ${queue.name}.`;
  });

export const publish = (view, queue) =>
  ask(view, {
    title: `Publish to ${queue.name}`,
    text: 'The message is persistent, and goes through the default exchange.',
    fields: [
      field('Body', h('textarea', { name: 'body', rows: 6, spellcheck: 'false' })),
      field('Content type', h('input', { name: 'type', placeholder: 'application/json' })),
    ],
    verb: 'Publish',
    work: async ({ body, type }) => {
      const { routed } = await send('POST', path`exchanges/${queue.vhost}/amq.default/publish`, {
        routing_key: queue.name,
        payload: body,
        payload_encoding: 'string',
        properties: { delivery_mode: 2, content_type: type || undefined },
      });
      if (!routed) throw new Error('The queue no longer exists.');
      return 'Published 1 message.';
    },
  });
