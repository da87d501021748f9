/** One visit to a page: its parameters, and what it remembers from poll to poll. */
import { get } from './api.js';
import { History } from './history.js';
import { href } from './location.js';

const identity = ({ page, vhost, params }) => JSON.stringify([page, vhost, params.name]);

export class View {
  history = new History();
  #kept = new Map();
  #poll;
  #signal;

  constructor(poll) {
    this.#poll = poll;
  }

  get key() {
    return identity(this);
  }

  isAt(place) {
    return this.key === identity(place);
  }

  prepare({ page, params, vhost }, broker, signal) {
    Object.assign(this, { page, params, vhost, broker });
    this.#signal = signal;
  }

  get(resource, query) {
    return get(resource, query, this.#signal);
  }

  /** A link within this virtual host, unless the parameters name another. */
  href(page, params = {}) {
    return href(page, { vhost: this.params.vhost, ...params });
  }

  /** Loads something once, and again only when it is older than its lifetime or after a change. */
  async keep(name, load, lifetime = Infinity) {
    if (!this.#kept.has(name) || Date.now() - this.#kept.get(name).time >= lifetime) {
      this.#kept.set(name, { value: await load(), time: Date.now() });
    }
    return this.#kept.get(name).value;
  }

  /** Forgets what was kept and draws the page again. */
  reload() {
    this.#kept.clear();
    this.#poll.now(true);
  }
}
