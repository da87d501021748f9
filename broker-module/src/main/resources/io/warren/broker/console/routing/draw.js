/** Draws an excerpt of the topology. */
import { h, s, visible } from '../lib/dom.js';
import { compact, exchangeName, plural } from '../lib/format.js';
import { layOut } from './layout.js';

const NODE = { width: 176, height: 44 };
const STEP = { x: 316, y: 58 };
const MARGIN = 24;
const NAME_CHARACTERS = 22;
const LABEL_CHARACTERS = 17;

function shorten(text, most) {
  const characters = [...visible(text)];
  return characters.length > most ? `${characters.slice(0, most - 1).join('')}…` : text;
}

export function draw(view, { nodes, edges, lit }) {
  const corners = new Map([...layOut(nodes, edges)].map(([node, { column, row }]) =>
    [node, { x: MARGIN + column * STEP.x, y: MARGIN + row * STEP.y }]));
  const width = Math.max(...[...corners.values()].map(({ x }) => x)) + NODE.width + MARGIN;
  const height = Math.max(...[...corners.values()].map(({ y }) => y)) + NODE.height + MARGIN;
  const state = (part) => (lit.has(part) ? 'lit' : lit.size > 1 ? 'dim' : '');
  const arrivals = Map.groupBy(edges, (edge) => edge.to);
  const unlitFirst = edges.toSorted((a, b) => lit.has(a) - lit.has(b));
  return h('div.scroller.canvas',
    s('svg.topology', { 'viewBox': `0 0 ${width} ${height}`, width, 'role': 'group', 'aria-label': 'Exchanges and queues' },
      unlitFirst.map((edge) => drawEdge(edge, corners, arrivals.get(edge.to), state(edge))),
      nodes.map((node) => drawNode(view, node, corners.get(node), state(node)))));
}

function drawEdge(edge, corners, siblings, state) {
  const [from, to] = [corners.get(edge.from), corners.get(edge.to)];
  // Edges that end at one node are spread over its side, in the order in which they start.
  const rank = siblings.toSorted((a, b) => corners.get(a.from).y - corners.get(b.from).y).indexOf(edge);
  const [x1, y1] = [from.x + NODE.width, from.y + NODE.height / 2];
  const [x2, y2] = [to.x - 1, to.y + (NODE.height * (rank + 0.5)) / siblings.length];
  const gutter = to.y + (NODE.height + STEP.y) / 2;
  const course = x2 > x1
    ? `C${x1 + 36} ${y1} ${x1 + 4} ${y2} ${x1 + 44} ${y2}`
    : `C${x1 + 22} ${y1} ${x1 + 22} ${gutter} ${x1} ${gutter}H${x2 - 8}C${x2 - 26} ${gutter} ${x2 - 26} ${y2} ${x2 - 8} ${y2}`;
  const label = edge.labels.slice(0, 20).join(', ');
  return s('g', { 'class': `edge ${edge.kind} ${state}`, 'data-key': JSON.stringify([edge.from.id, edge.to.id]) },
    s('title', `${exchangeName(edge.from.name)} → ${edge.to.name} ${label}`),
    s('path.course', { d: `M${x1} ${y1}${course}H${x2 - 5}` }),
    s('path.arrow', { d: `M${x2} ${y2}l-7-3.5v7z` }),
    siblings.length <= 3 && s('text', { x: x2 - 11, y: y2 - 5 }, shorten(label, LABEL_CHARACTERS)));
}

function drawNode(view, { id, kind, name, facts }, { x, y }, state) {
  const isQueue = kind === 'queue';
  const note = !facts ? `${kind} does not exist`
    : isQueue ? `${compact(facts.messages)} queued · ${plural(facts.consumers, 'consumer')}`
    : `${facts.type} exchange`;
  const href = isQueue ? view.href('queue', { name }) : view.href('routing', { ...view.params, exchange: name });
  return s('a', { href, 'class': `node ${kind} ${state} ${facts ? '' : 'missing'}`, 'data-key': id },
    s('title', `${exchangeName(name)}: ${note}`),
    s('rect', { x, y, ...NODE, rx: isQueue ? 7 : NODE.height / 2 }),
    s('text.label', { x: x + NODE.width / 2, y: y + 19 }, shorten(exchangeName(name), NAME_CHARACTERS)),
    s('text.note', { x: x + NODE.width / 2, y: y + 34 }, note));
}
