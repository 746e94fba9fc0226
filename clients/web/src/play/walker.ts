import type { Point, Waypoint } from "../api/messages";
import { distance } from "../level/geometry";

const TRAIL_SECONDS = 1.2;

/** Someone whom Skulk moves. */
export class Walker {
  position: Point;
  /** From here, through its waypoints. */
  plan: Point[] = [];
  /** For how many seconds it has not moved. */
  idle = 0;
  #steps: Waypoint[] = [];

  constructor(position: Point) {
    this.position = position;
  }

  get trail(): Point[] {
    return this.#steps.map(({ position }) => position);
  }

  follow(move: { position?: Point; waypoints: Waypoint[] }, seconds: number): void {
    const position = move.position ?? this.position;
    this.idle = distance(position, this.position) > 0 ? 0 : this.idle + seconds;
    this.position = position;
    this.plan = move.waypoints.map((waypoint) => waypoint.position);
    const time = (this.#steps.at(-1)?.time ?? 0) + seconds;
    this.#steps = this.#steps.filter((step) => step.time > time - TRAIL_SECONDS);
    this.#steps.push({ position, time });
  }
}
