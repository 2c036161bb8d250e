// Figures as people read them.

export const NOTHING = '–';

const short = (value) => value.toLocaleString('en-US', { maximumSignificantDigits: 3 });

/** Units are [name, how many of it make the next]. */
function scaled(value, units) {
  for (const [name, next] of units) {
    if (Math.abs(Number(value.toPrecision(3))) < Math.min(next ?? Infinity, 1000) || !next) return short(value) + name;
    value /= next;
  }
}

export const exact = (value) => value.toLocaleString('en-US');
export const count = (value) => scaled(value, [['', 1000], ['k', 1000], ['M', 1000], ['G', 1000], ['T']]);
export const bytes = (value) =>
  scaled(value, [[' B', 1000], [' kB', 1000], [' MB', 1000], [' GB', 1000], [' TB']]);
export const millis = (value) =>
  scaled(value, [[' ms', 1000], [' s', 60], [' min', 60], [' h', 24], [' d', 365.25], [' y']]);
/** Only the whole is 100%. */
export const percent = (share) => `${Math.min(Math.floor(share * 100 + 1e-4), share < 1 ? 99 : 100)}%`;
export const plural = (number, noun) => `${exact(number)} ${noun}${number === 1 ? '' : 's'}`;

/** In whole units, as "3 min ago". */
export function ago(millis) {
  const units = [['d', 86_400_000], ['h', 3_600_000], ['min', 60_000]];
  const [name, length] = units.find(([, each]) => millis >= 2 * each) ?? ['s', 1000];
  return `${exact(Math.max(0, Math.floor(millis / length)))} ${name} ago`;
}

/** In the reader's zone, and with its day unless that is today. */
export function time(epochMillis) {
  const date = new Date(epochMillis);
  const clock = date.toLocaleTimeString('en-GB');
  return date.toDateString() === new Date().toDateString() ? clock : `${date.toLocaleDateString('sv')} ${clock}`;
}
