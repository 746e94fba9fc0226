// Writes Skulk's JSON, as docs/formats.md describes it.

import type { Barrier, Frame, Point, Polygon, Polyline } from "../api/messages";
import type { Level } from "./level";

const pair = ({ x, y }: Point) => [x, y];
const pairs = ({ points }: Polyline) => points.map(pair);

function polygonJson({ outline, holes }: Polygon): object {
  return { polygon: pairs(outline), holes: holes.length > 0 ? holes.map(pairs) : undefined };
}

function barrierJson({ polygon, line, kind, switchKey, startsOff }: Barrier): object {
  const name = kind.replace("BARRIER_KIND_", "").toLowerCase();
  return {
    kind: name === "wall" || name === "unspecified" ? undefined : name,
    switch: switchKey || undefined,
    starts_off: startsOff || undefined,
    ...(polygon ? polygonJson(polygon) : { line: line && pairs(line) }),
  };
}

function frameJson({ yDown, units, axes, height, scale, originDegrees }: Frame): object {
  return {
    y_down: yDown || undefined,
    units: units || undefined,
    axes: axes || undefined,
    height,
    scale,
    origin_degrees: originDegrees && pair(originDegrees),
  };
}

// One item to a line, so that a change to a level is a small diff.
function section(key: string, [open, close]: string, items: string[]): string[] {
  return items.length > 0 ? [`"${key}": ${open}\n    ${items.join(",\n    ")}\n  ${close}`] : [];
}

function list<T>(key: string, items: T[], write: (item: T) => object): string[] {
  const lines = items.map((item) => JSON.stringify(write(item)));
  return section(key, "[]", lines);
}

function named<T>(key: string, items: Record<string, T>, write: (item: T) => object): string[] {
  const lines = Object.entries(items).map(
    ([name, item]) => `${JSON.stringify(name)}: ${JSON.stringify(write(item))}`,
  );
  return section(key, "{}", lines);
}

export function levelFile({ name, definition }: Level): File {
  const entries = [
    '"version": 1',
    `"name": ${JSON.stringify(name)}`,
    `"frame": ${JSON.stringify(frameJson(definition.frame ?? {}))}`,
    ...list("floors", definition.floors, polygonJson),
    ...list("barriers", definition.barriers, barrierJson),
    ...named("routes", definition.routes, pairs),
    ...named("points", definition.points, pair),
    ...named("regions", definition.regions, ({ polygons }) => polygons.map(polygonJson)),
  ];
  const text = `{\n  ${entries.join(",\n  ")}\n}\n`;
  return new File([text], `${fileStem(name)}.json`, { type: "application/json" });
}

export function fileStem(name: string): string {
  const words = name.toLowerCase().match(/[\p{L}\p{N}]+/gu);
  return words?.join("-") ?? "level";
}
