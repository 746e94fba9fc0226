import type { Point } from "../api/messages";
import { roundDownToNice } from "../kit";
import type { Level } from "../level/level";
import type { Material, Shape } from "../level/shape";
import type { Camera } from "./camera";
import type { Painter } from "./painter";
import { faded } from "./palette";

/** The spacing of the grid's lines, in the level's units. */
export function gridSpacing({ scale }: Camera): number {
  return roundDownToNice(45 / scale);
}

/** All but the floor, which is left clear so that sight and maps show through it. */
export function paintLevel(painter: Painter, level: Level): void {
  const { context, camera, colours } = painter;
  const pathOf = (shapes: Shape[]) => painter.path(shapes.flatMap(({ lines }) => lines));
  const fixed = (material: Material, isSolid: boolean) =>
    pathOf(
      level.barriers.filter((b) => !b.key && b.material === material && b.isSolid === isSolid),
    );

  // Outlines are drawn first and then half covered, which leaves only those of the union.
  const floor = pathOf(level.floors);
  context.fillStyle = colours.void;
  context.fillRect(0, 0, camera.width + 1, camera.height + 1);
  painter.stroke(floor, colours.wall, 12);
  painter.stroke(floor, colours.edge, 3);
  context.globalCompositeOperation = "destination-out";
  painter.fill(floor, colours.void);
  context.globalCompositeOperation = "source-over";
  painter.stroke(gridPath(painter), faded(colours.grid, 0.07), 1);

  for (const material of ["glass", "cover", "foliage"] as const) {
    const solids = fixed(material, true);
    const dashes = material === "foliage" ? [1, 5] : [];
    painter.fill(solids, faded(colours[material], material === "cover" ? 0.5 : 0.22));
    painter.stroke(solids, colours[material], material === "foliage" ? 2.5 : 1.25, dashes);
    painter.stroke(fixed(material, false), colours[material], 3, dashes);
  }
  const walls = fixed("wall", true);
  painter.stroke(walls, colours.edge, 3);
  painter.fill(walls, colours.wall);
  painter.stroke(fixed("wall", false), colours.edge, 3);

  for (const door of level.barriers.filter(({ key }) => key)) {
    const path = pathOf([door]);
    const isShut = level.isInPlace(door);
    if (door.isSolid) painter.fill(path, faded(colours.door, isShut ? 0.8 : 0.1));
    if (isShut) painter.stroke(path, colours.door, door.isSolid ? 1.5 : 5);
    else painter.stroke(path, faded(colours.door, 0.85), 1.5, [3, 5]);
  }
}

function gridPath(painter: Painter): Path2D {
  const { camera } = painter;
  const spacing = gridSpacing(camera);
  const a = camera.fromScreen({ x: 0, y: 0 });
  const b = camera.fromScreen({ x: camera.width, y: camera.height });
  const across = (from: number, to: number) => {
    const first = Math.ceil(Math.min(from, to) / spacing);
    const length = Math.abs(to - from) / spacing + 1;
    return Array.from({ length }, (_, i) => (first + i) * spacing);
  };
  const lines: Point[][] = [
    ...across(a.x, b.x).map((x) => [a, b].map(({ y }) => ({ x, y }))),
    ...across(a.y, b.y).map((y) => [a, b].map(({ x }) => ({ x, y }))),
  ];
  return painter.path(lines);
}
