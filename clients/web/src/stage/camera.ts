import type { Box, Point } from "../api/messages";
import { clamp, middleOf } from "../kit";

const WIDEST_ZOOM = 0.4;
const CLOSEST_ZOOM = 400;

/** Which part of the plane is shown. Sizes on the screen are in CSS pixels. */
export class Camera {
  width = 1;
  height = 1;
  #bounds: Box = { min: { x: 0, y: 0 }, max: { x: 1, y: 1 } };
  #centre: Point = { x: 0, y: 0 };
  #zoom = 1;
  /** -1 if +y is drawn upwards. */
  ySign = -1;
  /** Pixels in a unit. */
  scale = 1;

  frame(bounds: Box, yDown: boolean): void {
    this.#bounds = bounds;
    this.ySign = yDown ? 1 : -1;
    this.#centre = middleOf(bounds);
    this.#zoom = 1;
    this.#rescale();
  }

  resize(width: number, height: number): void {
    this.width = width;
    this.height = height;
    this.#rescale();
  }

  toScreen({ x, y }: Point): Point {
    return {
      x: this.width / 2 + (x - this.#centre.x) * this.scale,
      y: this.height / 2 + (y - this.#centre.y) * this.scale * this.ySign,
    };
  }

  fromScreen({ x, y }: Point): Point {
    return {
      x: this.#centre.x + (x - this.width / 2) / this.scale,
      y: this.#centre.y + ((y - this.height / 2) / this.scale) * this.ySign,
    };
  }

  get middle(): Point {
    return { x: this.width / 2, y: this.height / 2 };
  }

  /** Zooms by a factor, and brings what was at one pixel to another. The level stays in view. */
  move(from: Point, to: Point, factor = 1): void {
    const held = this.fromScreen(from);
    this.#zoom = clamp(this.#zoom * factor, WIDEST_ZOOM, CLOSEST_ZOOM);
    this.#rescale();
    const under = this.fromScreen(to);
    const { min, max } = this.#bounds;
    const slack = (0.3 * Math.min(this.width, this.height)) / this.scale;
    this.#centre = {
      x: clamp(this.#centre.x + held.x - under.x, min.x - slack, max.x + slack),
      y: clamp(this.#centre.y + held.y - under.y, min.y - slack, max.y + slack),
    };
  }

  #rescale(): void {
    const { min, max } = this.#bounds;
    const margins = 0.1 * Math.min(this.width, this.height);
    const fit = Math.min(
      (this.width - margins) / (max.x - min.x),
      (this.height - margins) / (max.y - min.y),
    );
    this.scale = this.#zoom * fit;
  }
}
