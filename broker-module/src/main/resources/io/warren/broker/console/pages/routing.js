/** A picture of exchanges, bindings and dead-letter paths, and where a message would go. */
import { path, send } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { count, exchangeName, plural } from '../lib/format.js';
import { adjust } from '../lib/location.js';
import { draw } from '../routing/draw.js';
import { excerpt, Graph } from '../routing/graph.js';
import { card, empty, field, heading, queueLink, select } from '../ui/parts.js';

const MAX_NODES = 60;
const MAX_NAMED = 12;
const MAX_CHOICES = 1000;
/** Above this many queues, the topology is loaded once a minute instead of at every poll. */
const LARGE = 500;

export async function routing(view) {
  const lifetime = view.broker.totals.object_totals.queues > LARGE ? 60_000 : 1000;
  const graph = await view.keep('graph', () => load(view), lifetime);
  const route = await tryRoute(view);
  const part = excerpt(graph, view.params.exchange, route?.hops ?? [], MAX_NODES);
  return [
    heading('Routing', 'Choose an exchange and type a key to see where a message would go. Nothing is published.'),
    h('div.card.padded', form(view, graph), h('p.verdict', { role: 'status' }, verdict(view, route))),
    card('Exchanges and queues',
      [
        h('span.legend.stroke', 'Binding'),
        h('span.legend.stroke.dashed.violet', 'Alternate exchange'),
        h('span.legend.stroke.dashed.red', 'Dead letters'),
      ],
      part.nodes.length > 0
        ? draw(view, part)
        : empty('routing', 'Nothing is bound', 'Every queue can still be reached by its name, through the default exchange.'),
      part.omitted > 0 &&
        h('footer.pager', `${count(part.omitted)} more are not drawn. Choose an exchange and a key to bring them in.`)),
  ];
}

async function load(view) {
  const [exchanges, queues, bindings] = await Promise.all([
    view.get(path`exchanges/${view.vhost}`, { columns: 'name,type,effective_arguments' }),
    view.get(path`queues/${view.vhost}`, { columns: 'name,messages,consumers,effective_arguments' }),
    view.get(path`bindings/${view.vhost}`, { columns: 'source,destination,destination_type,routing_key,arguments' }),
  ]);
  return new Graph(exchanges, queues, bindings);
}

/** The broker does the matching, so the picture cannot disagree with it. */
async function tryRoute({ vhost, params: { exchange, key, headers } }) {
  if (exchange === undefined) return null;
  try {
    const message = { routing_key: key ?? '', headers: parseHeaders(headers) };
    return await send('POST', path`exchanges/${vhost}/${exchange || 'amq.default'}/route`, message);
  } catch (error) {
    if (error.status === 0) throw error;
    return { problem: error.message };
  }
}

function parseHeaders(text) {
  try {
    return JSON.parse(text?.trim() || '{}');
  } catch {
    throw new Error('Write the headers as JSON, such as {"format": "pdf"}.');
  }
}

function form({ params }, graph) {
  // A prefix tells the default exchange, whose name is empty, from no choice.
  const names = new Set([...graph.exchangeNames().slice(0, MAX_CHOICES), params.exchange ?? '']);
  const choices = [['', 'All exchanges'], ...[...names].map((name) => [`=${name}`, exchangeName(name)])];
  const chosen = params.exchange === undefined ? '' : `=${params.exchange}`;
  const input = (name, placeholder) =>
    h('input', {
      name,
      placeholder,
      value: params[name] ?? '',
      disabled: !chosen,
      spellcheck: 'false',
      autocomplete: 'off',
      oninput: (event) => adjust({ [name]: event.target.value || null }),
    });
  return h('div.fields',
    field('Exchange', select(choices, chosen, (choice) => adjust({ exchange: choice ? choice.slice(1) : null }))),
    field('Routing key', input('key', 'order.eu.created')),
    field('Headers', input('headers', '{"format": "pdf"}')));
}

function verdict(view, route) {
  if (!route) return null;
  if (route.problem) return h('span.problem', route.problem);
  const { length } = route.queues;
  if (length === 0) return h('span.problem', 'It would reach no queue.');
  return [
    `It would reach ${plural(length, 'queue')}: `,
    route.queues.slice(0, MAX_NAMED).map((name, i) => [i > 0 && ', ', queueLink(view, name)]),
    length > MAX_NAMED && ` and ${count(length - MAX_NAMED)} more`,
  ];
}
