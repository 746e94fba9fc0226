import { PAPER } from "./painter.js";

/** @import {Painter} from "./painter.js" */
/** @import {Pen, Point} from "./types.js" */

const ARROW_SPACING = 130;
const MOST_ARROWS = 400;

/** A way through the level, with a dot at its start, arrows on it and a ring at its end. */
export class Track {
  #points;
  #path = new Path2D();

  /** @param {Point[]} points On the lattice. */
  constructor(points) {
    this.#points = points;
    for (const { x, y } of points) this.#path.lineTo(x, y);
  }

  /**
   * @param {Painter} painter
   * @param {Pen} pen
   */
  paint(painter, pen) {
    const points = this.#points;
    if (points.length === 0) return;
    painter.stroke(this.#path, pen);
    this.#paintArrows(painter, pen);
    painter.disc(points[points.length - 1], 3.5, PAPER, { colour: pen.colour, width: 2 });
    painter.disc(points[0], 4.5, pen.colour, { colour: PAPER, width: 1.5 });
  }

  /**
   * @param {Painter} painter
   * @param {Pen} pen
   */
  #paintArrows(painter, pen) {
    const spacing = ARROW_SPACING / painter.camera.scale;
    let untilArrow = spacing / 2;
    for (let i = 1, arrows = 0; i < this.#points.length && arrows < MOST_ARROWS; i++) {
      const from = this.#points[i - 1];
      const across = this.#points[i].x - from.x;
      const down = this.#points[i].y - from.y;
      const length = Math.hypot(across, down);
      for (; untilArrow < length && arrows < MOST_ARROWS; untilArrow += spacing, arrows++) {
        const share = untilArrow / length;
        const place = { x: from.x + across * share, y: from.y + down * share };
        painter.arrowhead(place, Math.atan2(down, across), 3.5 + pen.width, pen.colour);
      }
      untilArrow -= length;
    }
  }
}
