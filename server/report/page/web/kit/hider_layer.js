import { readNumbers } from "./embedded.js";
import { INK, PAPER } from "./painter.js";

/** @import {Frames} from "./clock.js" */
/** @import {Painter} from "./painter.js" */
/** @import {LegendKey, Point, TroupeData} from "./types.js" */

const FOUND_COLOUR = "#e0182d";
const HIDER_PEN = { colour: INK, width: 1 };
const TRAIL_PEN = { colour: "rgb(255 255 255 / 0.65)", width: 1.5 };
const TRAIL_FRAMES = 10;
const MOST_TRAIL_STRIDE = 4;
const ALARM_FRAMES = 6;

/** @type {LegendKey[]} */
export const HIDER_KEYS = [
  { name: "Hider", mark: "dot", fill: PAPER, pen: HIDER_PEN },
  { name: "Found", mark: "cross", pen: { colour: FOUND_COLOUR, width: 2 } },
];

/**
 * A cross, within a ring that spreads and fades for the first few frames.
 * @param {Painter} painter
 * @param {Point} place
 * @param {number} age In frames.
 * @param {number} size
 */
export function paintFound(painter, place, age, size) {
  const alarm = Math.max(1 - age / ALARM_FRAMES, 0);
  if (alarm > 0) {
    const pen = { colour: `rgb(224 24 45 / ${alarm})`, width: 2 };
    painter.disc(place, size + 6 + 1.5 * age, `rgb(224 24 45 / ${0.2 * alarm})`, pen);
  }
  painter.cross(place, size * (1 + 0.4 * alarm), FOUND_COLOUR);
}

/** The hiders of one strategy or crowd, from troupe.cc. */
export class HiderLayer {
  #frames;
  #radius;
  #hiders;

  /**
   * @param {TroupeData} troupe
   * @param {Frames} frames
   * @param {number} radius Of a body, on the lattice.
   */
  static async read(troupe, frames, radius) {
    const [lives, places] = await Promise.all([troupe.lives, troupe.places].map(readNumbers));
    return new HiderLayer(lives, places, frames, radius);
  }

  /**
   * @param {Int32Array} lives
   * @param {Int32Array} places
   * @param {Frames} frames
   * @param {number} radius
   */
  constructor(lives, places, frames, radius) {
    this.#frames = frames;
    this.#radius = radius;
    this.#hiders = Array.from({ length: lives.length / 2 }, (_, hider) => {
      const way = places.subarray(2 * hider * frames.count);
      return {
        appears: frames.frameFrom(lives[2 * hider]),
        found: frames.frameFrom(lives[2 * hider + 1] + 1),
        at: (/** @type {number} */ frame) => ({ x: way[2 * frame], y: way[2 * frame + 1] }),
      };
    });
  }

  get size() {
    return this.#hiders.length;
  }

  /** @param {number} frame */
  hiddenAt(frame) {
    return this.#hiders.filter(({ appears, found }) => appears <= frame && frame < found);
  }

  /**
   * @param {Painter} painter
   * @param {number} frame
   */
  paint(painter, frame) {
    const least = painter.camera.stage.width < 500 ? 2 : 3;
    for (const { found, at } of this.#hiders) {
      if (found <= frame) paintFound(painter, at(frame), frame - found, least - 0.25);
    }
    const hidden = this.hiddenAt(frame);
    for (const { at } of hidden) this.#paintTrail(painter, at, frame);
    const radius = Math.max(this.#radius * painter.camera.scale, least);
    for (const { at } of hidden) painter.disc(at(frame), radius, PAPER, HIDER_PEN);
  }

  /**
   * @param {Painter} painter
   * @param {(frame: number) => Point} at
   * @param {number} frame
   */
  #paintTrail(painter, at, frame) {
    // Straight lines between frames that are steps apart would cut through walls.
    if (this.#frames.stride > MOST_TRAIL_STRIDE) return;
    const tail = Math.max(frame - TRAIL_FRAMES, 0);
    if (at(tail).x === at(frame).x && at(tail).y === at(frame).y) return;
    const trail = new Path2D();
    for (let past = tail; past <= frame; past++) trail.lineTo(at(past).x, at(past).y);
    painter.stroke(trail, TRAIL_PEN);
  }
}
