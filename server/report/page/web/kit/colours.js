import { clamp } from "./numbers.js";

/**
 * @param {number[]} stops Each is 0xRRGGBB, and they are evenly spaced.
 * @param {number} share From 0 to 1.
 */
export function colourAlong(stops, share) {
  const place = clamp(share, 0, 1) * (stops.length - 1);
  const index = Math.min(Math.floor(place), stops.length - 2);
  let rgb = 0;
  for (const shift of [16, 8, 0]) {
    const from = (stops[index] >> shift) & 0xff;
    const to = (stops[index + 1] >> shift) & 0xff;
    rgb |= Math.round(from + (to - from) * (place - index)) << shift;
  }
  return rgb;
}

/** @param {number} rgb */
export function cssColour(rgb) {
  return `#${rgb.toString(16).padStart(6, "0")}`;
}
