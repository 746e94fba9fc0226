import type { LevelDefinition, Point } from "../api/messages";
import { withBarrier, withDoor, withFloor, withPatrol } from "../level/edits";
import { distance, polygonOf, rectangle, signedArea } from "../level/geometry";
import type { Level } from "../level/level";
import type { Drawing } from "../play/settings";
import type { Camera } from "../stage/camera";
import { gridSpacing } from "../stage/level_picture";

/** The points of a shape that is being drawn. */
export class Sketch {
  points: Point[] = [];
  readonly #drawing: Drawing;

  constructor(drawing: Drawing) {
    this.#drawing = drawing;
  }

  /** Whether that ends the shape, as the last point again does, or the first. */
  add(point: Point): boolean {
    const last = this.points.at(-1);
    if (last && distance(last, point) === 0) return true;
    this.points.push(point);
    const { tool } = this.#drawing;
    return tool === "box" || tool === "door" ? this.points.length === 2 : this.#isClosed;
  }

  /** How it would look with one more point. */
  outline(next: Point | undefined): Point[] {
    const [first] = this.points;
    if (!first || !next) return this.points;
    if (this.#drawing.tool !== "box") return [...this.points, next];
    return [...rectangle(first, next).outline.points, first];
  }

  /** The level with the shape, unless there is too little of it. */
  drawnOn(level: Level): LevelDefinition | undefined {
    const { tool, stuff } = this.#drawing;
    const { points } = this;
    const { definition } = level;
    if (points.length < 2) return undefined;
    if (tool === "patrol") return withPatrol(definition, points);
    if (tool === "door") return withDoor(level, points[0], points[1]);
    if (tool === "line" && !this.#isClosed && stuff !== "floor") {
      return withBarrier(definition, stuff, points);
    }
    const corners = this.#isClosed ? points.slice(0, -1) : points;
    const shape = tool === "box" ? rectangle(points[0], points[1]) : polygonOf(corners);
    if (stuff !== "floor") return withBarrier(definition, stuff, shape);
    return signedArea(shape.outline.points) === 0 ? undefined : withFloor(level, shape);
  }

  /** A corner within reach, so that walls meet exactly, or else the nearest step of the grid. */
  snapped(place: Point, level: Level, camera: Camera, reach: number): Point {
    const shapes = [...level.barriers, ...level.floors].filter((s) => s.hasEdgeNear(place, reach));
    const corners =
      this.#drawing.tool === "patrol" ? [] : shapes.flatMap(({ lines }) => lines.flat());
    const [corner] = [...this.points, ...corners]
      .filter((point) => distance(point, place) < reach)
      .sort((a, b) => distance(a, place) - distance(b, place));
    const step = snapStep(camera);
    const round = (value: number) => Number((Math.round(value / step) * step).toPrecision(14));
    return corner ?? { x: round(place.x), y: round(place.y) };
  }

  get #isClosed(): boolean {
    const { points } = this;
    return points.length > 3 && distance(points[0], points[points.length - 1]) === 0;
  }
}

export function snapStep(camera: Camera): number {
  return gridSpacing(camera) / 2;
}
