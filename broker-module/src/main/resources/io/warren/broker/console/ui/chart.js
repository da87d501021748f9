/** Line charts of a History. */
import { h, s } from '../lib/dom.js';
import { clock, compact, count, rate } from '../lib/format.js';
import { card } from './parts.js';

const MIN_SPAN = 20_000;
const GRID_LINES = 4;

/** The rates and depths of a queue, or of all queues. */
export function trafficCharts(history) {
  return h('div.columns',
    chart('Message rates', rate, [
      { label: 'Published', tone: 'blue', points: history.rates('publish') },
      { label: 'Delivered', tone: 'green', points: history.rates('deliver_get') },
      { label: 'Redelivered', tone: 'red', points: history.rates('redeliver') },
    ]),
    chart('Queued messages', count, [
      { label: 'Ready', tone: 'orange', points: history.levels('messages_ready') },
      { label: 'Unacknowledged', tone: 'violet', points: history.levels('messages_unacknowledged') },
    ]));
}

/** A round number at or above the value, whose grid lines are round too. */
function ceiling(value) {
  const step = Math.max(1, value / GRID_LINES);
  const magnitude = 10 ** Math.floor(Math.log10(step));
  const factors = magnitude > 1 ? [1, 1.5, 2, 2.5, 3, 4, 5, 7.5, 10] : [1, 2, 3, 4, 5, 10];
  return GRID_LINES * magnitude * factors.find((factor) => factor * magnitude >= step);
}

/** All series have points at the same times. Positions are percentages of the plot. */
function chart(title, format, series) {
  const times = series[0].points.map((point) => point.time);
  const end = times.at(-1) ?? Date.now();
  const start = Math.min(times[0] ?? end, end - MIN_SPAN);
  const top = ceiling(Math.max(0, ...series.flatMap((each) => each.points.map((point) => point.value))));
  const x = (time) => +((100 * (time - start)) / (end - start)).toFixed(2);
  const y = (value) => +(100 - (100 * value) / top).toFixed(2);
  const ticks = Array.from({ length: GRID_LINES + 1 }, (_, i) => top - (top * i) / GRID_LINES);
  const latest = ({ points }) => (points.length > 0 ? format(points.at(-1).value) : '–');

  function curve({ tone, points }) {
    const line = `M${points.map((point) => `${x(point.time)} ${y(point.value)}`).join('L')}`;
    return s(`g.${tone}`, s('path.area', { d: `${line}V100H${x(times[0])}Z` }), s('path.line', { d: line }));
  }

  function reading(time, i) {
    const left = x(times[i - 1] ?? time);
    const figures = series.map(({ label, points }) => `${label} ${format(points[i].value)}`);
    return s('rect.reading', { x: left, width: x(time) - left, height: 100 },
      s('title', [clock(time), ...figures].join(' · ')));
  }

  return card(title,
    series.map((each) => h(`span.legend.${each.tone}`, each.label, h('b', latest(each)))),
    h('div.chart',
      h('div.levels', { 'aria-hidden': 'true' }, ticks.map((tick) => h('span', compact(tick)))),
      s('svg', { 'viewBox': '0 0 100 100', 'preserveAspectRatio': 'none', 'role': 'img', 'aria-label': title },
        s('path.grid', { d: ticks.map((tick) => `M0 ${y(tick)}H100`).join('') }),
        times.length > 1 && [series.map(curve).reverse(), times.map(reading)]),
      times.length < 2 && h('p.waiting', 'Collecting samples…'),
      h('div.times', { 'aria-hidden': 'true' }, [start, (start + end) / 2, end].map((time) => h('span', clock(time))))));
}
