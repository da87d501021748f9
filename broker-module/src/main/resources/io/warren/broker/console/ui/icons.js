/** Line icons on a grid of 24. */
import { s } from '../lib/dom.js';

const PATHS = {
  overview: 'M3 13h4l3-8 4 14 3-6h4',
  queues: 'M3 7h18v10H3zM9 7v10M15 7v10',
  consumers: 'M12 3v11m-4-4 4 4 4-4M4 15v5h16v-5',
  routing: 'M3 12h5c5 0 4-6 9-6h4M8 12c5 0 4 6 9 6h4M18 3l3 3-3 3M18 15l3 3-3 3',
  parked: 'M4 4h16v16H4zM10 16V8h3a2.5 2.5 0 0 1 0 5h-3',
  transactions: 'M4 8h15m-4-4 4 4-4 4M20 16H5m4-4-4 4 4 4',
  connections: 'M9 3v5M15 3v5M6 8h12v4a6 6 0 0 1-12 0zM12 18v3',
  replay: 'M4 5v5h5M4.5 10A8 8 0 1 1 5 15.5',
  warning: 'M12 4 2.5 20h19zM12 10v4.5M12 17.2v.1',
  check: 'M5 12.5 10 17l9-10',
  theme: 'M20 14.5A8.5 8.5 0 0 1 9.5 4 8.5 8.5 0 1 0 20 14.5z',
  leave: 'M10 4H5v16h5M10 12h10m-4-4 4 4-4 4',
  search: 'M4 10.5a6.5 6.5 0 1 0 13 0 6.5 6.5 0 1 0-13 0M15.5 15.5 20 20',
};

export const icon = (name) =>
  s('svg.icon', { 'viewBox': '0 0 24 24', 'aria-hidden': 'true' }, s('path', { d: PATHS[name] }));
