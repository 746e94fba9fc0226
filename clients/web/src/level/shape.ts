import type { Barrier, BarrierKind, Box, Point, Polygon } from "../api/messages";
import { boxAround } from "../kit";
import { distanceToLine, encloses, ringsOf } from "./geometry";

export type Material = "wall" | "glass" | "foliage" | "cover";

export const KINDS: Record<Material, BarrierKind> = {
  wall: "BARRIER_KIND_WALL",
  glass: "BARRIER_KIND_MOVEMENT_ONLY",
  foliage: "BARRIER_KIND_SIGHT_ONLY",
  cover: "BARRIER_KIND_LOW_COVER",
};
const MATERIALS = Object.keys(KINDS) as Material[];

/** A polygon or a line, ready to be drawn and pointed at. */
export class Shape {
  readonly lines: Point[][];
  readonly isSolid: boolean;
  readonly box: Box;

  constructor(source: Polygon | Point[]) {
    this.isSolid = !Array.isArray(source);
    this.lines = Array.isArray(source) ? [source] : ringsOf(source);
    this.box = boxAround(this.lines[0]);
  }

  holds(point: Point): boolean {
    return this.isSolid && this.#isAround(point, 0) && encloses(this.lines, point);
  }

  hasEdgeNear(point: Point, reach: number): boolean {
    const isNear = (line: Point[]) => distanceToLine(point, line) <= reach;
    return this.#isAround(point, reach) && this.lines.some(isNear);
  }

  touches(point: Point, reach: number): boolean {
    return this.holds(point) || this.hasEdgeNear(point, reach);
  }

  #isAround({ x, y }: Point, reach: number): boolean {
    const { min, max } = this.box;
    return x >= min.x - reach && x <= max.x + reach && y >= min.y - reach && y <= max.y + reach;
  }
}

export class BarrierShape extends Shape {
  readonly material: Material;
  /** Empty unless it is a door. */
  readonly key: string;

  constructor({ polygon, line, kind, switchKey }: Barrier) {
    super(polygon ?? line?.points ?? []);
    this.material = MATERIALS.find((material) => KINDS[material] === kind) ?? "wall";
    this.key = switchKey;
  }
}
