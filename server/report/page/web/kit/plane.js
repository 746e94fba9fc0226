import { amount, clamp } from "./numbers.js";

/** @import {Box, LevelData, Point} from "./types.js" */

/** The level's plane: its lattice, and its units. */
export class Plane {
  #level;
  #decimals;

  /** @param {LevelData} level */
  constructor(level) {
    this.#level = level;
    this.#decimals = clamp(Math.ceil(-Math.log10(level.spacing * 64)), 0, 20);
    this.spacing = level.spacing;
    this.yDown = level.yDown;
    this.units = level.units || "units";
    this.latticeBounds = this.boxToLattice(level.bounds);
  }

  /** @param {Point} point */
  toLattice({ x, y }) {
    const { origin, spacing } = this.#level;
    return { x: (x - origin.x) / spacing, y: (y - origin.y) / spacing };
  }

  /** @param {Box} box */
  boxToLattice({ min, max }) {
    return { min: this.toLattice(min), max: this.toLattice(max) };
  }

  /** @param {Point} point */
  fromLattice({ x, y }) {
    const { origin, spacing } = this.#level;
    return { x: origin.x + x * spacing, y: origin.y + y * spacing };
  }

  /** @param {Point} point */
  place({ x, y }) {
    return `${x.toFixed(this.#decimals)}, ${y.toFixed(this.#decimals)}`;
  }

  /** @param {number} value */
  length(value) {
    return `${amount(value)} ${this.units}`;
  }

  /** @param {number} value */
  area(value) {
    return `${this.length(value)}²`;
  }

  /** @param {number} value */
  speed(value) {
    return `${this.length(value)}/s`;
  }
}

/** @param {Box} box */
export function middleOf({ min, max }) {
  return { x: (min.x + max.x) / 2, y: (min.y + max.y) / 2 };
}

/** @param {Iterable<Point>} points */
export function boxAround(points) {
  const min = { x: Infinity, y: Infinity };
  const max = { x: -Infinity, y: -Infinity };
  for (const { x, y } of points) {
    min.x = Math.min(min.x, x);
    min.y = Math.min(min.y, y);
    max.x = Math.max(max.x, x);
    max.y = Math.max(max.y, y);
  }
  return { min, max };
}
