import { hasCode } from "../api/errors";
import type { Gateway } from "../api/gateway";
import type { Box, LevelDefinition, Point, Switches } from "../api/messages";
import { amount, boxAround, roundDownToNice } from "../kit";
import { distance, rectangle } from "./geometry";
import { BarrierShape, Shape } from "./shape";

/** A level's definition never changes. Only its doors do. */
export class Level {
  readonly name: string;
  readonly definition: LevelDefinition;
  readonly floors: Shape[];
  readonly barriers: BarrierShape[];
  readonly bounds: Box;
  /** A length that plays the part of a metre, whatever the level's units. */
  readonly pace: number;
  /** Of a body that fits through the level's passages. */
  readonly radius: number;
  /** Whether each door is shut. */
  readonly doors = new Map<string, boolean>();
  #id?: string;

  constructor(name: string, definition: LevelDefinition) {
    this.name = name;
    this.definition = definition;
    this.barriers = definition.barriers.map((barrier) => new BarrierShape(barrier));
    const floors = definition.floors.length > 0 ? definition.floors : [this.#impliedFloor()];
    this.floors = floors.map((floor) => new Shape(floor));
    this.bounds = boxAround(this.floors.flatMap(({ box }) => [box.min, box.max]));
    this.pace = roundDownToNice(distance(this.bounds.min, this.bounds.max) / 40);
    this.radius = 0.3 * Math.min(this.pace, this.#usualEdge());
    for (const { switchKey, startsOff } of definition.barriers) {
      if (switchKey) this.doors.set(switchKey, !startsOff);
    }
  }

  get switches(): Switches {
    return Object.fromEntries(this.doors);
  }

  /** The route that was drawn last. Empty if there is none. */
  get patrol(): Point[] {
    return Object.values(this.definition.routes).at(-1)?.points ?? [];
  }

  get yDown(): boolean {
    return this.definition.frame?.yDown ?? false;
  }

  get units(): string {
    return this.definition.frame?.units || "units";
  }

  /** A number of paces, in the level's units. */
  length(paces: number): string {
    return `${amount(paces * this.pace)} ${this.units}`;
  }

  isInPlace({ key }: BarrierShape): boolean {
    return this.doors.get(key) ?? true;
  }

  /** Near enough to place things by. The server's word is the exact one. */
  fits(point: Point, radius: number): boolean {
    const holds = (floor: Shape) => floor.holds(point) && !floor.hasEdgeNear(point, radius);
    return this.floors.some(holds) && !this.isBlocked(point, radius);
  }

  isBlocked(point: Point, radius: number): boolean {
    const blocks = (barrier: BarrierShape) =>
      barrier.material !== "foliage" && this.isInPlace(barrier) && barrier.touches(point, radius);
    return this.barriers.some(blocks);
  }

  /** Makes a call with the level's id, after submitting the level if the server lacks it. */
  async using<T>(gateway: Gateway, call: (levelId: string) => Promise<T>): Promise<T> {
    if (this.#id) {
      try {
        return await call(this.#id);
      } catch (error) {
        if (!hasCode(error, "NOT_FOUND") || !error.message.startsWith("level_id")) throw error;
      }
    }
    const { definition, name } = this;
    this.#id = (await gateway.call("LevelService/SubmitLevel", { definition, name })).level.id;
    return call(this.#id);
  }

  #impliedFloor() {
    const { routes, points, regions } = this.definition;
    const { min, max } = boxAround([
      ...this.barriers.flatMap(({ box }) => [box.min, box.max]),
      ...Object.values(routes).flatMap((route) => route.points),
      ...Object.values(points),
      ...Object.values(regions).flatMap(({ polygons }) =>
        polygons.flatMap((p) => p.outline.points),
      ),
    ]);
    return rectangle(min, max);
  }

  /** The median by length, so that the many short edges of a curve count for little. */
  #usualEdge(): number {
    const lengths = [...this.floors, ...this.barriers]
      .flatMap(({ lines }) => lines)
      .flatMap((line) => line.slice(1).map((point, i) => distance(line[i], point)))
      .sort((a, b) => a - b);
    let left = lengths.reduce((sum, length) => sum + length, 0) / 2;
    for (const length of lengths) {
      left -= length;
      if (left <= 0) return length;
    }
    return Infinity;
  }
}
