/** Messages that failed for good and had no dead-letter queue to go to. */
import { optional, path } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { plural } from '../lib/format.js';
import { icon } from '../ui/icons.js';
import { messageBrowser } from '../ui/messages.js';
import { purge, replayAll } from '../ui/operations.js';
import { button, empty, heading, notice } from '../ui/parts.js';

const PARKING = 'warren.parked';

export async function parked(view) {
  const queue = await optional(view.get(path`queues/${view.vhost}/${PARKING}`));
  const waiting = queue?.messages_ready ?? 0;
  return [
    heading('Parked messages', `${plural(waiting, 'message')} failed with no dead-letter queue to go to.`,
      waiting > 0 && [
        button('Purge', () => purge(view, queue)),
        button([icon('replay'), 'Replay all'], () => replayAll(view, queue), 'primary'),
      ]),
    view.broker.vhosts.length > 1 && (await elsewhere(view)),
    waiting > 0
      ? await messageBrowser(view, queue)
      : h('div.card', empty('check', 'Nothing is parked', 'A message that uses up its attempts waits here, with its exception.')),
  ];
}

async function elsewhere(view) {
  const all = await view.get('queues', { name: PARKING, columns: 'vhost,parking,messages_ready' });
  return all
    .filter((each) => each.parking && each.messages_ready > 0 && each.vhost !== view.vhost)
    .map(({ vhost, messages_ready: waiting }) =>
      notice('warn', `${plural(waiting, 'message')} parked in `, h('a', { href: view.href('parked', { vhost }) }, vhost)));
}
