// Each edit gives a new definition.

import type { Barrier, LevelDefinition, Point, Polygon } from "../api/messages";
import { between, distance, rectangle, shareAlong, signedArea } from "./geometry";
import type { Level } from "./level";
import { KINDS, type Material, Shape } from "./shape";

export function withBarrier(
  definition: LevelDefinition,
  material: Material,
  shape: Polygon | Point[],
  switchKey = "",
): LevelDefinition {
  const outline = Array.isArray(shape) ? { line: { points: shape } } : { polygon: shape };
  const barrier = { ...outline, kind: KINDS[material], switchKey, startsOff: false };
  return { ...definition, barriers: [...definition.barriers, barrier] };
}

export function withFloor(level: Level, floor: Polygon): LevelDefinition {
  return { ...level.definition, floors: [...floorsOf(level), floor] };
}

/** A floor that is only implied would shrink or vanish with an edit. */
function floorsOf({ definition, bounds }: Level): Polygon[] {
  return definition.floors.length > 0 ? definition.floors : [rectangle(bounds.min, bounds.max)];
}

export function withPatrol(definition: LevelDefinition, points: Point[]): LevelDefinition {
  const name = unusedName("patrol", Object.keys(definition.routes));
  return { ...definition, routes: { ...definition.routes, [name]: { points } } };
}

/** A door that is drawn along a thin wall takes the place of that stretch. */
export function withDoor({ definition, doors }: Level, from: Point, to: Point): LevelDefinition {
  const barriers = definition.barriers.flatMap((barrier): Barrier[] =>
    barrier.line && !barrier.switchKey
      ? cut(barrier.line.points, from, to).map((points) => ({ ...barrier, line: { points } }))
      : [barrier],
  );
  const key = unusedName("door", [...doors.keys()]);
  return withBarrier({ ...definition, barriers }, "wall", [from, to], key);
}

function cut(line: Point[], from: Point, to: Point): Point[][] {
  const pieces = [line.slice(0, 1)];
  for (let i = 1; i < line.length; i++) {
    const [start, end] = [line[i - 1], line[i]];
    const share = (point: Point) => shareAlong(point, start, end);
    const isInLine = (point: Point) =>
      distance(point, between(start, end, share(point))) < 1e-6 * distance(from, to);
    const [near, far] = share(from) < share(to) ? [from, to] : [to, from];
    if (isInLine(near) && isInLine(far) && share(near) < 1 && share(far) > 0) {
      if (share(near) > 0) pieces[pieces.length - 1].push(near);
      pieces.push(share(far) < 1 ? [far, end] : [end]);
    } else {
      pieces[pieces.length - 1].push(end);
    }
  }
  return pieces.filter((piece) => piece.length > 1);
}

function unusedName(stem: string, taken: string[]): string {
  let number = 1;
  while (taken.includes(`${stem}${number}`)) number++;
  return `${stem}${number}`;
}

type Erasure = { shape: Shape; left: LevelDefinition };

/** Lines come before areas, small areas before large, and the floor last. One floor must stay. */
export function erasureAt(level: Level, place: Point, reach: number): Erasure | undefined {
  const { definition } = level;
  const barrier = smallestAt(level.barriers, place, reach);
  const routes = Object.entries(definition.routes);
  const routeShapes = routes.map(([, { points }]) => new Shape(points));
  const route = smallestAt(routeShapes, place, reach);
  if (route >= 0 && (barrier < 0 || level.barriers[barrier].isSolid)) {
    const left = { ...definition, routes: Object.fromEntries(without(routes, route)) };
    return { shape: routeShapes[route], left };
  }
  if (barrier >= 0) {
    const barriers = without(definition.barriers, barrier);
    const floors = floorsOf(level);
    return { shape: level.barriers[barrier], left: { ...definition, floors, barriers } };
  }
  const floor = smallestAt(level.floors, place, 0);
  if (floor < 0 || level.floors.length < 2) return undefined;
  const left = { ...definition, floors: without(definition.floors, floor) };
  return { shape: level.floors[floor], left };
}

function smallestAt(shapes: Shape[], place: Point, reach: number): number {
  const areaOf = ({ isSolid, lines }: Shape) => (isSolid ? signedArea(lines[0]) : 0);
  const touched = shapes.filter((shape) => shape.touches(place, reach));
  return shapes.indexOf(touched.sort((a, b) => areaOf(a) - areaOf(b))[0]);
}

function without<T>(items: T[], index: number): T[] {
  return items.filter((_, i) => i !== index);
}
