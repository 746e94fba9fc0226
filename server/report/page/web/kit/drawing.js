import { readNumbers } from "./embedded.js";

/** @import {DrawingData, Point} from "./types.js" */

/** Lines and rings on the lattice, in numbered groups, from drawing.cc. */
export class Drawing {
  /** @type {{isRing: boolean, coordinates: Int32Array}[][]} */
  #groups = [];

  /** @param {DrawingData} data */
  static async read(data) {
    const [heads, points] = await Promise.all([readNumbers(data.heads), readNumbers(data.points)]);
    return new Drawing(heads, points);
  }

  /**
   * @param {Int32Array} heads For each figure: its group, whether it is a ring, and its size.
   * @param {Int32Array} points
   */
  constructor(heads, points) {
    this.pointCount = points.length / 2;
    for (let i = 0, at = 0; i < heads.length; i += 3) {
      const coordinates = points.subarray(at, at + 2 * heads[i + 2]);
      at += coordinates.length;
      this.#groups[heads[i]] ??= [];
      this.#groups[heads[i]].push({ isRing: heads[i + 1] === 1, coordinates });
    }
  }

  /**
   * @param {number} group
   * @param {"all" | "rings"} which
   */
  path(group, which = "all") {
    const path = new Path2D();
    for (const { isRing, coordinates } of this.#groups[group] ?? []) {
      if (which === "rings" && !isRing) continue;
      path.moveTo(coordinates[0], coordinates[1]);
      for (let i = 2; i < coordinates.length; i += 2) {
        path.lineTo(coordinates[i], coordinates[i + 1]);
      }
      // Chromium's closePath() takes time in proportion to the whole path so far.
      if (isRing) path.lineTo(coordinates[0], coordinates[1]);
    }
    return path;
  }

  /**
   * @param {number} group
   * @returns {Generator<Point>}
   */
  *points(group) {
    for (const { coordinates } of this.#groups[group] ?? []) {
      for (let i = 0; i < coordinates.length; i += 2) {
        yield { x: coordinates[i], y: coordinates[i + 1] };
      }
    }
  }
}
