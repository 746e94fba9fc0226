import type { Point, Polygon } from "../api/messages";
import { clamp } from "../kit";

export const DEGREE = Math.PI / 180;

export function distance(a: Point, b: Point): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

export function headingTo(from: Point, to: Point): number {
  return Math.atan2(to.y - from.y, to.x - from.x) / DEGREE;
}

export function ahead({ x, y }: Point, heading: number, length: number): Point {
  return { x: x + length * Math.cos(heading * DEGREE), y: y + length * Math.sin(heading * DEGREE) };
}

/** The same direction, from -180 to 180. */
export function wrapped(degrees: number): number {
  return degrees - 360 * Math.round(degrees / 360);
}

/** Where a point falls along a line: 0 at `from`, and 1 at `to`. */
export function shareAlong(point: Point, from: Point, to: Point): number {
  const x = to.x - from.x;
  const y = to.y - from.y;
  return ((point.x - from.x) * x + (point.y - from.y) * y) / (x * x + y * y || 1);
}

export function between(from: Point, to: Point, share: number): Point {
  return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
}

export function distanceToLine(point: Point, line: Point[]): number {
  let least = Infinity;
  for (let i = 0; i < line.length; i++) {
    const from = line[Math.max(i - 1, 0)];
    const { x, y } = between(from, line[i], clamp(shareAlong(point, from, line[i]), 0, 1));
    least = Math.min(least, (x - point.x) ** 2 + (y - point.y) ** 2);
  }
  return Math.sqrt(least);
}

/** Of a closed line. It is positive if that turns from +x towards +y. */
export function signedArea(ring: Point[]): number {
  const [origin] = ring;
  let twice = 0;
  for (let i = 2; i < ring.length; i++) {
    const [a, b] = [ring[i - 1], ring[i]];
    twice += (a.x - origin.x) * (b.y - origin.y) - (b.x - origin.x) * (a.y - origin.y);
  }
  return twice / 2;
}

/** Closed lines, with the holes wound against the outline, to be filled by the non-zero rule. */
export function ringsOf({ outline, holes }: Polygon): Point[][] {
  return [outline, ...holes].map(({ points }, index) => {
    const ring = [...points, ...points.slice(0, 1)];
    return signedArea(ring) > 0 === (index === 0) ? ring : ring.reverse();
  });
}

export function encloses(rings: Point[][], { x, y }: Point): boolean {
  let winding = 0;
  for (const ring of rings) {
    for (let i = 1; i < ring.length; i++) {
      const a = ring[i - 1];
      const b = ring[i];
      if (a.y > y === b.y > y) continue;
      if (x < a.x + ((y - a.y) / (b.y - a.y)) * (b.x - a.x)) winding += b.y > a.y ? 1 : -1;
    }
  }
  return winding !== 0;
}

export function polygonOf(points: Point[]): Polygon {
  return { outline: { points }, holes: [] };
}

export function rectangle(a: Point, b: Point): Polygon {
  return polygonOf([a, { x: b.x, y: a.y }, b, { x: a.x, y: b.y }]);
}
