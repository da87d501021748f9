/** Repeats a task while the tab can be seen: one run at a time, and less often if runs are slow. */
const INTERVAL = 2000;
const REST_PER_WORK = 4;

export class Poll {
  #task;
  #running = null;
  #timer;

  /** The task gets an AbortSignal, and whether the clock rather than the user started it. */
  constructor(task) {
    this.#task = task;
    document.addEventListener('visibilitychange', () => this.now(true));
  }

  start() {
    this.#running = new AbortController();
    this.now(true);
  }

  stop() {
    clearTimeout(this.#timer);
    this.#running?.abort();
    this.#running = null;
  }

  /** Abandons the run in progress, whose answer would be out of date, and starts another. */
  async now(isTick = false) {
    if (!this.#running) return;
    this.stop();
    const { signal } = (this.#running = new AbortController());
    if (document.hidden) return;
    const start = performance.now();
    await this.#task(signal, isTick);
    if (!signal.aborted) {
      const rest = Math.max(INTERVAL, REST_PER_WORK * (performance.now() - start));
      this.#timer = setTimeout(() => this.now(true), Math.min(rest, 5 * INTERVAL));
    }
  }
}
