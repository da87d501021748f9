/** Figures as people read them. */
const WHOLE = new Intl.NumberFormat('en', { maximumFractionDigits: 0 });
const SHORT = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });

export const count = (number) => WHOLE.format(number ?? 0);

export const compact = (number) => SHORT.format(number);

export const rate = (number) => `${number > 0 && number < 10 ? number.toFixed(1) : count(number)}/s`;

export const plural = (number, noun) => `${count(number)} ${noun}${number === 1 ? '' : 's'}`;

export function bytes(number) {
  const units = ['B', 'KiB', 'MiB', 'GiB', 'TiB', 'PiB'];
  const power = Math.floor(Math.log2(Math.max(1, number)) / 10);
  const scaled = number / 1024 ** power;
  return `${scaled.toFixed(power > 0 && scaled < 10 ? 1 : 0)} ${units[power]}`;
}

export function duration(seconds) {
  const [days, hours, minutes] = [86400, 3600, 60].map((unit) => Math.floor(seconds / unit));
  if (days > 0) return `${days} d ${hours % 24} h`;
  if (hours > 0) return `${hours} h ${minutes % 60} min`;
  return minutes > 0 ? `${minutes} min` : `${Math.max(0, Math.floor(seconds))} s`;
}

export const ago = (millis) => `${duration((Date.now() - millis) / 1000)} ago`;

export const clock = (millis) => new Date(millis).toLocaleTimeString('en-GB');

/** A header or an argument, which may be a table or an array. */
export const value = (field) => (typeof field === 'object' ? JSON.stringify(field) : String(field));

export const exchangeName = (name) => name || '(default)';
