// Numbers, times and names as people read them.

const TIME = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });
const INITIALISMS = /^(mrf|pca|vga|png|bmp|jpeg)$/;

export const whole = (number) => number.toLocaleString("en", { maximumFractionDigits: 0 });

/** A measure to three significant digits. */
export const figure = (number) =>
  Number(number).toLocaleString("en", { maximumSignificantDigits: 3 });

export const percent = (share) => `${figure(100 * share)}%`;

export const counted = (count, one, many = `${one}s`) =>
  `${whole(count)} ${count === 1 ? one : many}`;

export const moment = (iso) => TIME.format(new Date(iso));

export const shortId = (id) => id.slice(0, 8);

export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** A field's or a value's name as a label. */
export const label = (name) =>
  INITIALISMS.test(name) ? name.toUpperCase() : sentence(name.replaceAll("_", " "));

export function duration(seconds) {
  if (seconds < 9.95) return `${seconds.toFixed(1)} s`;
  if (seconds < 90) return `${Math.round(seconds)} s`;
  const minutes = Math.round(seconds / 60);
  return minutes < 90 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

export function bytes(size) {
  const power = Math.min(Math.floor(Math.log10(size || 1) / 3), 4);
  return `${figure(size / 1000 ** power)} ${["bytes", "kB", "MB", "GB", "TB"][power]}`;
}
