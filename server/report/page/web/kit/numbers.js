// Rounding numbers, and writing them the same in any locale.

const WHOLE = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
const SHORT = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 4 });
const COMPACT = new Intl.NumberFormat("en-US", {
  notation: "compact",
  maximumSignificantDigits: 3,
});

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
export function clamp(value, least, most) {
  return Math.min(Math.max(value, least), most);
}

/**
 * The largest of 1, 2, 5, 10, ... (or 0.5, 0.2, ...) that does not exceed a positive value.
 * @param {number} value
 */
export function roundDownToNice(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * ([5, 2].find((digit) => digit * power <= value) ?? 1);
}

/**
 * Round numbers from zero up to `end`: at least `count` of them after zero.
 * @param {number} end
 * @param {number} count
 * @param {number} finest
 */
export function ticksUpTo(end, count, finest = 0) {
  if (end <= 0) return [0];
  const interval = Math.max(roundDownToNice(end / count), finest);
  return Array.from({ length: Math.floor(end / interval + 1e-9) + 1 }, (_, i) => i * interval);
}

/**
 * Four digits, or all of its whole part.
 * @param {number} value
 */
export function amount(value) {
  return (Math.abs(value) >= 1000 ? WHOLE : SHORT).format(value);
}

/**
 * For an axis: "250K".
 * @param {number} value
 */
export function compact(value) {
  return COMPACT.format(value);
}

/** @param {number} value */
export function seconds(value) {
  return `${value >= 100 ? value.toFixed(1).replace(/\.0$/, "") : amount(value)} s`;
}

/**
 * Only all is 100.0%, and only none is 0.0%.
 * @param {number} part
 * @param {number} whole
 */
export function percentage(part, whole = 1) {
  if (whole === 0) return "–";
  const percent = (100 * part) / whole;
  return `${(part > 0 && part < whole ? clamp(percent, 0.1, 99.9) : percent).toFixed(1)}%`;
}

/**
 * @param {number} count
 * @param {string} one
 * @param {string} many
 */
export function counted(count, one, many = `${one}s`) {
  return `${amount(count)} ${count === 1 ? one : many}`;
}
