import { clamp } from "./numbers.js";
import { middleOf } from "./plane.js";

/** @import {Box, Point} from "./types.js" */

const MAP_MARGIN = 14;
// A step of the lattice is then a pixel.
const CLOSEST_SCALE = 1;

/** Which part of the lattice a map shows. It never changes: each move gives a new one. */
export class Camera {
  /**
   * @param {{bounds: Box, yDown: boolean, width: number, height: number}} stage In pixels.
   * @param {Point} centre
   * @param {number} zoom At 1 the whole level fits.
   */
  constructor(stage, centre = middleOf(stage.bounds), zoom = 1) {
    this.stage = stage;
    const widest = this.#scaleToFit(stage.bounds);
    this.zoom = clamp(zoom, 1, Math.max(1, CLOSEST_SCALE / widest));
    this.scale = widest * this.zoom;
    this.yScale = stage.yDown ? this.scale : -this.scale;

    // The level cannot be lost off the edge, and is back in the middle when zoomed out.
    const { min, max } = stage.bounds;
    const inset = 0.5 / this.zoom ** 2;
    const across = (max.x - min.x) * inset;
    const down = (max.y - min.y) * inset;
    this.centre = {
      x: clamp(centre.x, min.x + across, max.x - across),
      y: clamp(centre.y, min.y + down, max.y - down),
    };
  }

  /**
   * @param {Box} box
   * @returns {number}
   */
  #scaleToFit({ min, max }) {
    const { width, height } = this.stage;
    return Math.min(
      Math.max(width - 2 * MAP_MARGIN, 1) / (max.x - min.x),
      Math.max(height - 2 * MAP_MARGIN, 1) / (max.y - min.y),
    );
  }

  /** @param {Point} point */
  toScreen({ x, y }) {
    return {
      x: this.stage.width / 2 + (x - this.centre.x) * this.scale,
      y: this.stage.height / 2 + (y - this.centre.y) * this.yScale,
    };
  }

  /** @param {Point} pixel */
  fromScreen({ x, y }) {
    return {
      x: this.centre.x + (x - this.stage.width / 2) / this.scale,
      y: this.centre.y + (y - this.stage.height / 2) / this.yScale,
    };
  }

  /**
   * Zooms by a factor, and brings what was at one pixel to another.
   * @param {Point} from
   * @param {Point} to
   */
  moved(from, to, factor = 1) {
    const held = this.fromScreen(from);
    const zoomed = new Camera(this.stage, this.centre, this.zoom * factor);
    const { centre, zoom } = zoomed;
    const under = zoomed.fromScreen(to);
    const shifted = { x: centre.x + held.x - under.x, y: centre.y + held.y - under.y };
    return new Camera(this.stage, shifted, zoom);
  }

  /** @param {Box} box */
  framing(box) {
    const zoom = this.#scaleToFit(box) / this.#scaleToFit(this.stage.bounds);
    return new Camera(this.stage, middleOf(box), zoom);
  }

  /**
   * @param {Camera} goal
   * @param {number} share
   */
  towards(goal, share) {
    /** @type {(from: number, to: number) => number} */
    const mix = (from, to) => from + (to - from) * share;
    const centre = { x: mix(this.centre.x, goal.centre.x), y: mix(this.centre.y, goal.centre.y) };
    return new Camera(this.stage, centre, 1 / mix(1 / this.zoom, 1 / goal.zoom));
  }
}
