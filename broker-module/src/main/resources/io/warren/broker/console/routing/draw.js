/** Draws an excerpt of the topology. */
import { h, s, visible } from '../lib/dom.js';
import { compact, exchangeName, plural } from '../lib/format.js';
import { layOut } from './layout.js';

const NODE = { width: 168, height: 44 };
const ROW = 58;
const MARGIN = 28;
const BEND = 40;
const LANE = 22;
const NAME_CHARACTERS = 21;
const LABEL = { characters: 24, characterWidth: 6.4, arrivals: 3 };

function shorten(text, most) {
  const characters = [...visible(text)];
  return characters.length > most ? `${characters.slice(0, most - 1).join('')}…` : text;
}

const fullLabel = (edge) => edge.labels.slice(0, 20).join(', ');
const label = (edge) => shorten(fullLabel(edge), LABEL.characters);

export function draw(view, { nodes, edges, lit }) {
  const sheet = new Sheet(nodes, edges);
  const state = (part) => (lit.has(part) ? 'lit' : lit.size > 1 ? 'dim' : '');
  const unlitFirst = edges.toSorted((a, b) => lit.has(a) - lit.has(b));
  return h('div.scroller.canvas',
    s('svg.topology', { 'width': sheet.width, 'height': sheet.height, 'role': 'group', 'aria-label': 'Exchanges and queues' },
      unlitFirst.map((edge) => drawEdge(edge, sheet.line(edge), state(edge))),
      nodes.map((node) => drawNode(view, node, sheet.corner(sheet.places.get(node)), state(node)))));
}

/** Turns columns and rows into pixels. */
class Sheet {
  constructor(nodes, edges) {
    Object.assign(this, layOut(nodes, edges));
    const forward = edges.filter((edge) => this.courses.has(edge));
    const startRow = (edge) => (this.courses.get(edge).at(-2) ?? this.places.get(edge.from)).row;
    this.arrivals = Map.groupBy(forward.toSorted((a, b) => startRow(a) - startRow(b)), (edge) => edge.to);
    this.returns = edges.filter((edge) => !this.courses.has(edge));

    // The gap before a column is as wide as its longest label.
    const letters = Array(Math.max(...[...this.places.values()].map(({ column }) => column)) + 1).fill(0);
    for (const edge of forward) {
      const { column } = this.places.get(edge.to);
      letters[column] = Math.max(letters[column], label(edge).length);
    }
    this.lefts = [MARGIN];
    for (const most of letters.slice(1)) {
      this.lefts.push(this.lefts.at(-1) + NODE.width + BEND + 18 + Math.ceil(most * LABEL.characterWidth));
    }
    this.bottom = MARGIN + (this.rows - 1) * ROW + NODE.height;
    this.width = this.lefts.at(-1) + NODE.width + MARGIN;
    this.height = this.bottom + this.returns.length * LANE + MARGIN;
  }

  corner({ column, row }) {
    return { x: this.lefts[column], y: MARGIN + row * ROW };
  }

  /** An edge's path, the tip of its arrow, and where its label ends, if there is room for one. */
  line(edge) {
    const [from, to] = [edge.from, edge.to].map((node) => this.corner(this.places.get(node)));
    const start = { x: from.x + NODE.width, y: from.y + NODE.height / 2 };
    return this.courses.has(edge) ? this.#onward(edge, start, to) : this.#back(edge, start, to);
  }

  /** Edges that end at one node are spread over its side. */
  #onward(edge, start, to) {
    const siblings = this.arrivals.get(edge.to);
    const tip = { x: to.x, y: to.y + (NODE.height * (siblings.indexOf(edge) + 0.5)) / siblings.length };
    const course = this.courses.get(edge);
    let { x, y } = start;
    let d = `M${x} ${y}`;
    for (const place of course) {
      const next = this.corner(place);
      const isLast = place === course.at(-1);
      const level = isLast ? tip.y : next.y + NODE.height / 2;
      d += `C${x + BEND - 6} ${y} ${x + 6} ${level} ${x + BEND} ${level}H${isLast ? tip.x - 5 : next.x + NODE.width}`;
      [x, y] = [next.x + NODE.width, level];
    }
    return { d, tip, text: siblings.length <= LABEL.arrivals && { x: tip.x - 11, y: tip.y - 5 } };
  }

  /** An edge that closes a cycle returns in a lane of its own, beneath everything. */
  #back(edge, start, to) {
    const lane = this.bottom + (this.returns.indexOf(edge) + 1) * LANE;
    const tip = { x: to.x, y: to.y + NODE.height / 2 };
    const d = `M${start.x} ${start.y}h6q8 0 8 8V${lane - 8}q0 8-8 8H${tip.x - 10}q-8 0-8-8V${tip.y + 8}q0-8 8-8h5`;
    return { d, tip, text: { x: start.x, y: lane - 5 } };
  }
}

const drawEdge = (edge, { d, tip, text }, state) =>
  s('g', { 'class': `edge ${edge.kind} ${state}`, 'data-key': JSON.stringify([edge.from.id, edge.to.id]) },
    s('title', `${exchangeName(edge.from.name)} → ${edge.to.name} ${fullLabel(edge)}`),
    s('path.course', { d }),
    s('path.arrow', { d: `M${tip.x - 1} ${tip.y}l-7-3.5v7z` }),
    text && s('text', text, label(edge)));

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
