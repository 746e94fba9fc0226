// Finds places for people on any level.

import type { Gateway } from "../api/gateway";
import type { Point } from "../api/messages";
import { distance } from "../level/geometry";
import type { Level } from "../level/level";
import { viewsOf } from "./views";

const MOST_TRIES = 5000;
// Multiples of these, the inverse powers of the plastic number, cover a square evenly.
const SPREAD = { x: 0.7548776662466927, y: 0.5698402909980532 };

function scatter(level: Level, count: number, offset: number): Point[] {
  const { min, max } = level.bounds;
  const places: Point[] = [];
  for (let i = offset; i < offset + MOST_TRIES && places.length < count; i++) {
    const x = min.x + ((i * SPREAD.x) % 1) * (max.x - min.x);
    const y = min.y + ((i * SPREAD.y) % 1) * (max.y - min.y);
    if (level.fits({ x, y }, 1.5 * level.radius)) places.push({ x, y });
  }
  if (places.length === 0) throw new Error("There is no room to stand on this level.");
  return places;
}

/** The start of the patrol, or else a place with a wide view, which is seldom sealed off. */
export async function startingPlace(gateway: Gateway, level: Level): Promise<Point> {
  const [start] = level.patrol;
  if (start && level.fits(start, level.radius)) return start;
  const points = scatter(level, 24, 1);
  const areas = (await viewsOf(gateway, level, [{ route: { points } }])).map(({ area }) => area);
  return points[areas.indexOf(Math.max(...areas))];
}

/** Scattered places that can be walked to, the nearest first. */
export async function placesInReach(gateway: Gateway, level: Level, from: Point): Promise<Point[]> {
  const request = {
    switches: level.switches,
    npc: { id: "scout", position: from, speed: level.pace, radius: level.radius },
    candidates: scatter(level, 160, Math.floor(Math.random() * 1e5)),
    maxSeconds: 1000,
  };
  const { spots } = await level.using(gateway, (levelId) =>
    gateway.call("MatchService/FindCover", { levelId, ...request }),
  );
  const reachable = spots.filter((spot) => spot.reachable).sort((a, b) => a.seconds - b.seconds);
  return (reachable.length > 0 ? reachable : spots).map(({ position }) => position);
}

/** Each is the farthest from those before it, and from what is `taken`. */
export function spreadOut(places: Point[], count: number, taken: Point[]): Point[] {
  const chosen = [...taken];
  const roomAt = (place: Point) => Math.min(...chosen.map((other) => distance(place, other)));
  for (let i = 0; i < count; i++) {
    chosen.push(places.reduce((best, place) => (roomAt(place) > roomAt(best) ? place : best)));
  }
  return chosen.slice(taken.length);
}

export function anyOf<T>(items: T[]): T {
  return items[Math.floor(Math.random() * items.length)];
}
