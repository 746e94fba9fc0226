import { Drawing } from "./drawing.js";
import { INK, PAPER } from "./painter.js";
import { boxAround, middleOf } from "./plane.js";

/** @import {Painter} from "./painter.js" */
/** @import {Plane} from "./plane.js" */
/** @import {BarrierKind, LegendKey, LevelData, Pen, Point} from "./types.js" */

// These are the colours of level_painter.cc. kit.css paints the walls, behind everything.
export const FLOOR_COLOUR = "#e9e7e2";
const WALL_COLOUR = "#2b2f36";
const SWITCH_COLOUR = "#7b2fbe";

/** @type {Record<BarrierKind, LegendKey & {pen: Pen}>} */
export const BARRIER_KEYS = {
  wall: { name: "Wall", fill: WALL_COLOUR, pen: { colour: WALL_COLOUR, width: 3 } },
  movementOnly: { name: "Blocks movement", fill: "#a9d6f5", pen: { colour: "#3d8fd1", width: 2 } },
  sightOnly: { name: "Blocks sight", pen: { colour: "#1e7a34", width: 2.5, dash: 3, halo: true } },
  lowCover: { name: "Low cover", fill: "#b99a76", pen: { colour: "#6f5335", width: 1.5 } },
};
const SWITCHED_ON = { name: "Switch on", pen: { colour: SWITCH_COLOUR, width: 4, halo: true } };
const SWITCHED_OFF = {
  name: "Switch off",
  pen: { colour: SWITCH_COLOUR, width: 2, dash: 3, halo: true },
};
export const REGION = {
  name: "Region",
  pen: { colour: "#0b8a8f", width: 1.5, dash: 7, halo: true },
};
const NAME_LOOK = { fill: PAPER, colour: INK, lift: -15 };
// Any more could not be read, and would slow each frame.
const MOST_NAMES = 200;
const MOST_QUICK_POINTS = 3000;

/** The floor, the barriers and the named places. */
export class LevelLayer {
  #floor;
  #fixed;
  #switched;
  #regions;
  #points;

  /**
   * @param {LevelData} level
   * @param {Plane} plane
   */
  static async read(level, plane) {
    const parts = [level.floor, level.barriers, level.regions];
    const [floor, barriers, regions] = await Promise.all(parts.map(Drawing.read));
    return new LevelLayer(level, plane, floor, barriers, regions);
  }

  /**
   * @param {LevelData} level
   * @param {Plane} plane
   * @param {Drawing} floor
   * @param {Drawing} barriers
   * @param {Drawing} regions
   */
  constructor(level, plane, floor, barriers, regions) {
    this.isSlow = floor.pointCount + barriers.pointCount + regions.pointCount > MOST_QUICK_POINTS;
    this.#floor = floor.path(0);
    const groups = level.barrierGroups.map(({ kind, key }, group) => ({
      key,
      look: BARRIER_KEYS[kind],
      outline: barriers.path(group),
      inside: barriers.path(group, "rings"),
      middle: middleOf(boxAround(barriers.points(group))),
    }));
    this.#fixed = groups.filter(({ key }) => !key);
    this.#switched = groups.filter(({ key }) => key);
    this.#regions = level.regionNames.map((name, group) => ({
      name,
      outline: regions.path(group),
      place: middleOf(boxAround(regions.points(group))),
    }));
    this.#points = level.points.map(({ name, place }) => ({ name, place: plane.toLattice(place) }));
  }

  /** @returns {LegendKey[]} */
  keys() {
    return [
      ...new Set([BARRIER_KEYS.wall, ...this.#fixed.map(({ look }) => look)]),
      ...(this.#switched.length > 0 ? [SWITCHED_ON, SWITCHED_OFF] : []),
      ...(this.#regions.length > 0 ? [REGION] : []),
    ];
  }

  get hasNames() {
    return this.#points.length + this.#regions.length + this.#switched.length > 0;
  }

  /** @param {Painter} painter */
  paintFloor(painter) {
    painter.fill(this.#floor, FLOOR_COLOUR);
  }

  /**
   * @param {Painter} painter
   * @param {(key: string) => boolean} isOn
   */
  paintBarriers(painter, isOn) {
    for (const { look, outline, inside } of this.#fixed) {
      if (look.fill) painter.fill(inside, look.fill);
      painter.stroke(outline, look.pen);
    }
    for (const { key, look, outline, inside } of this.#switched) {
      if (isOn(key) && look.fill) painter.fill(inside, look.fill);
      painter.stroke(outline, (isOn(key) ? SWITCHED_ON : SWITCHED_OFF).pen);
    }
  }

  /** @param {Painter} painter */
  paintRegions(painter) {
    for (const { outline } of this.#regions) painter.stroke(outline, REGION.pen);
  }

  /**
   * @param {Painter} painter
   * @param {(key: string) => boolean} isOn
   */
  paintNames(painter, isOn) {
    for (const { name, place } of inView(painter, this.#points)) {
      painter.disc(place, 3.5, REGION.pen.colour, { colour: PAPER, width: 1.5 });
      painter.label(place, name, NAME_LOOK);
    }
    const switches = this.#switched.map(({ key, middle }) => ({
      name: `${key}: ${isOn(key) ? "on" : "off"}`,
      place: middle,
    }));
    for (const { name, place } of inView(painter, switches)) {
      painter.label(place, name, { ...NAME_LOOK, colour: SWITCH_COLOUR, lift: 34 });
    }
    for (const { name, place } of inView(painter, this.#regions)) {
      painter.label(place, name, { ...NAME_LOOK, colour: "#086569", lift: 0 });
    }
  }
}

/**
 * @param {Painter} painter
 * @param {{name: string, place: Point}[]} named
 */
function inView({ camera }, named) {
  const shown = named.filter(({ place }) => {
    const { x, y } = camera.toScreen(place);
    return x >= 0 && y >= 0 && x <= camera.stage.width && y <= camera.stage.height;
  });
  return shown.slice(0, MOST_NAMES);
}
