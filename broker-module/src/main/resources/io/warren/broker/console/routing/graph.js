/** The topology as a graph, and the part of it that is worth drawing. */
import { value } from '../lib/format.js';

const SCREENFUL = 16;

const idOf = (kind, name) => `${kind} ${name}`;

/** Nodes are {id, kind, name, facts, edges}; an edge is {from, to, kind, labels}. */
export class Graph {
  nodes = new Map();

  constructor(exchanges, queues, bindings) {
    for (const facts of exchanges) this.node('exchange', facts.name).facts = facts;
    for (const facts of queues) this.node('queue', facts.name).facts = facts;
    for (const binding of bindings.filter(({ source }) => source !== '')) {
      const to = this.node(binding.destination_type, binding.destination);
      const source = this.node('exchange', binding.source);
      this.#connect(source, to, 'binding', label(source, binding));
    }
    for (const { name, effective_arguments: given } of exchanges) {
      if ('alternate-exchange' in given) {
        this.#connect(this.node('exchange', name), this.node('exchange', given['alternate-exchange']), 'alternate');
      }
    }
    for (const { name, effective_arguments: given } of queues) {
      const { 'x-dead-letter-exchange': exchange, 'x-dead-letter-routing-key': key } = given;
      if (exchange === '' && key) {
        this.#connect(this.node('queue', name), this.node('queue', key), 'dead');
      } else if (exchange !== undefined) {
        this.#connect(this.node('queue', name), this.node('exchange', exchange), 'dead', key);
      }
    }
  }

  /** A node without facts is named by an argument, but does not exist. */
  node(kind, name) {
    const id = idOf(kind, name);
    if (!this.nodes.has(id)) this.nodes.set(id, { id, kind, name, facts: null, edges: new Map() });
    return this.nodes.get(id);
  }

  exchangeNames() {
    return [...this.nodes.values()].filter((node) => node.kind === 'exchange' && node.facts).map((node) => node.name);
  }

  #connect(from, to, kind, text) {
    if (!from.edges.has(to.id)) from.edges.set(to.id, { from, to, kind, labels: [] });
    if (text) from.edges.get(to.id).labels.push(text);
  }
}

function label(source, binding) {
  if (source.facts?.type === 'fanout') return null;
  const rules = Object.entries(binding.arguments).filter(([name]) => name !== 'x-match');
  const joiner = String(binding.arguments['x-match']).startsWith('any') ? ' or ' : ' and ';
  return source.facts?.type === 'headers'
    ? rules.map(([name, wanted]) => `${name}=${value(wanted)}`).join(joiner)
    : binding.routing_key;
}

/**
 * At most so many nodes, with the edges between them: those that a message passed first, then what
 * can be reached from the chosen exchange, or from every exchange if none is chosen.
 */
export function excerpt(graph, exchange, hops, most) {
  const start = exchange !== undefined && graph.nodes.get(idOf('exchange', exchange));
  const taken = hops.map((hop) => {
    const [from, to] = [graph.node('exchange', hop.source), graph.node(hop.destination_type, hop.destination)];
    return from.edges.get(to.id) ?? { from, to, kind: 'binding', labels: [] };
  });
  const lit = new Set(start ? [start, ...taken.map((edge) => edge.to)] : []);
  const roots = start ? [...lit] : [...graph.nodes.values()].filter((node) => node.edges.size > 0);
  const reached = new Set(lit);
  // One large exchange must not crowd out the rest, so every root gets a share before any gets all.
  for (const share of [Math.max(3, Math.floor(most / 10)), Infinity]) {
    for (const root of roots) reach(root, share, reached);
  }
  const nodes = new Set([...reached].slice(0, most));
  const edges = new Set([...taken, ...[...nodes].flatMap((node) => [...node.edges.values()])]);
  // A small picture holds still while a key is typed. In a large one, the path comes to the top.
  const rank = (node) => (node === start ? 0 : nodes.size > SCREENFUL && lit.has(node) ? 1 : 2);
  const order = (a, b) => rank(a) - rank(b) || a.id.localeCompare(b.id);
  return {
    nodes: [...nodes].sort(order),
    edges: [...edges].filter((edge) => nodes.has(edge.from) && nodes.has(edge.to)).sort((a, b) => order(a.to, b.to)),
    lit: new Set([...lit, ...taken]),
    omitted: reached.size - nodes.size,
  };
}

function reach(root, share, reached) {
  reached.add(root);
  const pending = [root];
  for (const node of pending) {
    for (const { to } of [...node.edges.values()].slice(0, share)) {
      if (!reached.has(to)) {
        reached.add(to);
        pending.push(to);
      }
    }
  }
}
