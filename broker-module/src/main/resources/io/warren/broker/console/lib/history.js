/** The last five minutes of a set of figures. The broker keeps no history, so the page does. */
const KEPT = 300_000;
const MIN_STEP = 900;

export class History {
  #samples = [];

  record(figures, time = Date.now()) {
    if (time - (this.#samples.at(-1)?.time ?? 0) >= MIN_STEP) {
      this.#samples = [...this.#samples.filter((old) => time - old.time <= KEPT), { time, figures }];
    }
  }

  /** A figure that rises and falls, as {time, value} points. */
  levels(name) {
    return this.#samples.map(({ time, figures }) => ({ time, value: figures[name] ?? 0 }));
  }

  /** How fast a counter grew, per second. A restart sets it back, which counts as no growth. */
  rates(name) {
    const levels = this.levels(name);
    return levels.slice(1).map(({ time, value }, i) => ({
      time,
      value: (Math.max(0, value - levels[i].value) * 1000) / (time - levels[i].time),
    }));
  }
}
