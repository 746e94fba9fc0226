// Those who move on the map, what they see, and where they go.

import type { Note, Observer, Point, Pose, View } from "../api/messages";
import { clamp } from "../kit";
import { ahead, DEGREE, ringsOf } from "../level/geometry";
import type { Painter } from "./painter";
import { faded } from "./palette";

/** In pixels. A body is never too small to find. */
export function bodySize({ camera }: Painter, radius: number): number {
  return Math.max(radius * camera.scale, camera.width < 600 ? 4.5 : 6.5);
}

export function paintSight(painter: Painter, view: View, observers: Observer[]): void {
  const { context, camera, colours } = painter;
  const seen = painter.path(view.polygons.flatMap(ringsOf));
  for (const observer of observers) {
    const { position, cone } = observer;
    const reach = cone.range ? cone.range * camera.scale : Math.max(camera.width, camera.height);
    context.save();
    // The view is of them all, and each lights only what is in its own cone.
    if (observers.length > 1) context.clip(conePath(painter, observer, reach));
    painter.fill(seen, painter.glow(position, reach, colours.light, [0.8, 0.45, 0.28, 0.17]));
    context.restore();
  }
  painter.stroke(seen, faded(colours.light, 0.55), 1);
}

function conePath(painter: Painter, { position, heading, cone }: Observer, reach: number): Path2D {
  const facing = heading * DEGREE * painter.camera.ySign;
  const half = (cone.fieldOfView * DEGREE) / 2;
  const path = painter.arc(position, reach, facing - half, facing + half);
  const { x, y } = painter.camera.toScreen(position);
  path.lineTo(x, y);
  return path;
}

export function paintBody(painter: Painter, place: Point, size: number, colour: string): void {
  painter.fill(painter.circle(place, 3 * size), painter.glow(place, 3 * size, colour, [0.4, 0]));
  const body = painter.circle(place, size);
  painter.stroke(body, painter.colours.paper, 3);
  painter.fill(body, colour);
}

export function paintWatcher(painter: Painter, pose: Pose, size: number, colour: string): void {
  const { position, heading } = pose;
  paintBody(painter, position, size, colour);
  painter.fill(arrowhead(painter, position, heading, 0.7 * size), painter.colours.paper);
}

function arrowhead(painter: Painter, place: Point, heading: number, size: number): Path2D {
  const length = size / painter.camera.scale;
  const corner = (turn: number, share: number) => ahead(place, heading + turn, share * length);
  return painter.path([[corner(0, 1), corner(135, 1), corner(180, 0.3), corner(-135, 1)]]);
}

/** Where someone has been, the oldest first. */
export function paintTrail(painter: Painter, trail: Point[], colour: string): void {
  for (const share of [0, 0.35, 0.7]) {
    const rest = trail.slice(Math.floor(share * trail.length));
    painter.stroke(painter.path([rest]), faded(colour, 0.16), 1.5 + 3 * share);
  }
}

/** Where someone means to go. */
export function paintPlan(painter: Painter, points: Point[], colour: string): void {
  painter.stroke(painter.path([points]), faded(colour, 0.8), 2, [0.1, 6]);
}

export function paintRoute(painter: Painter, points: Point[], opacity = 1): void {
  const colour = faded(painter.colours.route, opacity);
  painter.stroke(painter.path([points]), colour, 1.5, [6, 6]);
  painter.fill(painter.circle(points[0], 4), colour);
  for (let i = 1; i < points.length; i++) {
    const [x, y] = [points[i].x - points[i - 1].x, points[i].y - points[i - 1].y];
    if (Math.hypot(x, y) * painter.camera.scale < 50) continue;
    const middle = { x: points[i].x - x / 2, y: points[i].y - y / 2 };
    painter.fill(arrowhead(painter, middle, Math.atan2(y, x) / DEGREE, 6), colour);
  }
}

/** A ring that spreads to `radius` pixels and fades, as `age` goes from 0 to 1. */
export function paintRipple(
  painter: Painter,
  place: Point,
  radius: number,
  age: number,
  colour: string,
): void {
  const left = 1 - clamp(age, 0, 1);
  painter.stroke(painter.circle(place, radius * (1 - left ** 3)), faded(colour, left), 2);
}

export function paintNotes(painter: Painter, notes: Note[]): void {
  for (const { place } of notes) {
    if (place) painter.stroke(painter.circle(place, 12), painter.colours.alarm, 2);
  }
}
