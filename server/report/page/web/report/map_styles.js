// How each kind of map is coloured, explained and read.

import { colourAlong, cssColour } from "../kit/colours.js";
import { FLOOR_COLOUR } from "../kit/level_layer.js";
import { amount, percentage, seconds, ticksUpTo } from "../kit/numbers.js";
import { ROLES } from "./cast.js";

/** @import {ColourBar} from "../kit/legend.js" */
/** @import {LegendKey} from "../kit/types.js" */
/** @import {Report} from "./report.js" */
/** @import {MapData} from "./types.js" */

/**
 * @typedef {object} MapStyle
 * @property {string} caption
 * @property {ColourBar} [bar]
 * @property {LegendKey[]} keys
 * @property {(value: number) => number} colourOf
 * @property {(value: number) => string} describe
 * @property {string} blank What it means where the map says nothing.
 */

// These are the colours of the pictures, in colours.cc and map_designs.cc.
export const SAFE_COLOUR = 0x2f6db5;
const MOVER_COLOUR = 0x8dbce6;
const SEEN_COLOUR = 0xf6e3b4;
const HOPELESS_COLOUR = 0xb9a9a0;
export const SURVIVAL_STOPS = [0x7a1420, 0xc23b2b, 0xea7b3b, 0xf7ba5c, 0xfdeda0];
const EFFORT_STOPS = SURVIVAL_STOPS.toReversed();
const DUSK_STOPS = [0x5b2a86, 0x3f63a8, 0x21968f, 0x62c462, 0xe8cf2a];

/** @type {(name: string, rgb: number) => LegendKey} */
const colourKey = (name, rgb) => ({ name, fill: cssColour(rgb) });

/**
 * Colours from zero to `end`, and the bar that explains them.
 * @param {number[]} stops
 * @param {number} end
 * @param {(value: number) => string} text
 */
function ramp(stops, end, text) {
  const ticks = ticksUpTo(end, 2.5).map((value) => ({ share: value / end, text: text(value) }));
  return {
    bar: end > 0 ? { stops, ticks } : undefined,
    colourOf: (/** @type {number} */ value) => colourAlong(stops, end > 0 ? value / end : 0),
  };
}

/** @typedef {(report: Report, largest: number) => MapStyle} Stylist */

/** @type {Stylist} */
function survivalStyle({ clock }) {
  const { steps, stepSeconds, duration } = clock.frames;
  const { bar, colourOf } = ramp(SURVIVAL_STOPS, duration, seconds);
  return {
    caption: "When a hider that starts there is first seen",
    bar,
    keys: [colourKey("Never seen", SAFE_COLOUR)],
    colourOf: (value) => (value >= steps ? SAFE_COLOUR : colourOf(value * stepSeconds)),
    describe: (value) =>
      value >= steps ? "Never seen" : `First seen at ${seconds(value * stepSeconds)}`,
    blank: "Not a start",
  };
}

/** @type {Stylist} */
function spotStyle({ data, clock }) {
  const { spots = [], count = 0 } = data.findings.spots ?? {};
  const { duration, stepSeconds } = clock.frames;
  const { bar, colourOf } = ramp(SURVIVAL_STOPS, duration, seconds);
  const keys = [colourKey("Never seen", SAFE_COLOUR), colourKey("If it moves", MOVER_COLOUR)];
  return {
    caption: "When a hider that starts in the spot is first seen",
    bar: spots.every(({ lastsToEnd }) => lastsToEnd) ? undefined : bar,
    keys: count > spots.length ? [...keys, colourKey("Not listed", HOPELESS_COLOUR)] : keys,
    colourOf: (rank) => {
      const spot = spots[rank - 1];
      if (!spot) return HOPELESS_COLOUR;
      if (!spot.lastsToEnd) return colourOf(spot.seconds + stepSeconds);
      return spot.leastWalk > 0 ? MOVER_COLOUR : SAFE_COLOUR;
    },
    describe: (rank) => `Spot ${amount(rank)}`,
    blank: "No spot",
  };
}

/** @type {Stylist} */
function walkingStyle({ plane }, largest) {
  const { bar, colourOf } = ramp(EFFORT_STOPS, largest, amount);
  return {
    caption: `How far a hider must walk to last its longest, in ${plane.units}`,
    bar,
    keys: [colourKey("No need to move", SAFE_COLOUR)],
    colourOf: (value) => (value === 0 ? SAFE_COLOUR : colourOf(value)),
    describe: (value) => (value === 0 ? "No need to move" : `Walks ${plane.length(value)}`),
    blank: "Not a start",
  };
}

/** @type {Stylist} */
function neverSeenStyle() {
  return {
    caption: "Floor that no guard ever sees",
    keys: [colourKey("Never seen", SAFE_COLOUR), colourKey("Seen at some time", SEEN_COLOUR)],
    colourOf: (value) => (value > 0 ? SAFE_COLOUR : SEEN_COLOUR),
    describe: (value) => (value > 0 ? "Never seen" : "Seen at some time"),
    blank: "Not counted",
  };
}

/** @type {Stylist} */
function ambushStyle({ plane }, largest) {
  return {
    caption: `How near a guard comes to a hider that waits unseen, in ${plane.units}`,
    ...ramp(DUSK_STOPS, largest, amount),
    keys: [],
    describe: (value) => `A guard comes within ${plane.length(value)}`,
    blank: "No ambush",
  };
}

/** @type {Stylist} */
function leastSpeedStyle({ data, plane }) {
  const fastest = data.findings.leastSpeeds?.maxSpeed ?? 0;
  const { bar, colourOf } = ramp(EFFORT_STOPS, fastest, amount);
  return {
    caption: `How fast a hider must be to stay unseen, in ${plane.units}/s`,
    bar,
    keys: [
      colourKey("No need to move", SAFE_COLOUR),
      colourKey("None fast enough", HOPELESS_COLOUR),
    ],
    colourOf: (value) => {
      if (value === Infinity) return HOPELESS_COLOUR;
      return value === 0 ? SAFE_COLOUR : colourOf(value);
    },
    describe: (value) => {
      if (value === Infinity) return "No speed that was tried is enough";
      return value === 0 ? "No need to move" : `Needs ${plane.speed(value)}`;
    },
    blank: "Not a start",
  };
}

/** @type {Stylist} */
function survivedShareStyle() {
  const { bar, colourOf } = ramp(SURVIVAL_STOPS, 1, (share) => `${amount(100 * share)}%`);
  return {
    caption: "The share of uncertain patrols that a hider survives",
    bar,
    keys: [colourKey("All of them", SAFE_COLOUR)],
    colourOf: (share) => (share >= 1 ? SAFE_COLOUR : colourOf(share)),
    describe: (share) => `Survives ${percentage(share)} of the runs`,
    blank: "Not a start",
  };
}

/** @type {Stylist} */
function bottleneckStyle({ clock }) {
  return {
    caption: "When a cell limits how many can hide",
    ...ramp(DUSK_STOPS, clock.frames.duration, seconds),
    keys: [],
    describe: (time) => `A bottleneck at ${seconds(time)}`,
    blank: "No bottleneck",
  };
}

/** @type {Record<string, {name: string, style: Stylist}>} */
const MAP_KINDS = {
  MAP_KIND_SURVIVAL: { name: "Survival", style: survivalStyle },
  MAP_KIND_SPOTS: { name: "Hiding spots", style: spotStyle },
  MAP_KIND_WALKING: { name: "Walking needed", style: walkingStyle },
  MAP_KIND_NEVER_SEEN: { name: "Never-seen floor", style: neverSeenStyle },
  MAP_KIND_AMBUSHES: { name: "Ambushes", style: ambushStyle },
  MAP_KIND_LEAST_SPEED: { name: "Least speed", style: leastSpeedStyle },
  MAP_KIND_SURVIVED_SHARE: { name: "Runs survived", style: survivedShareStyle },
  MAP_KIND_BOTTLENECKS: { name: "Bottlenecks", style: bottleneckStyle },
};

/** @param {MapData} map */
export function nameOfMap({ kind, strategy }) {
  const { name } = MAP_KINDS[kind];
  return strategy ? `${name}: ${ROLES[strategy].name.toLowerCase()}` : name;
}

/**
 * @param {MapData} map
 * @param {Report} report
 * @param {number} largest Of its finite values.
 * @returns {MapStyle}
 */
export function styleOfMap({ kind }, report, largest) {
  const style = MAP_KINDS[kind].style(report, largest);
  const blank = { name: style.blank, fill: FLOOR_COLOUR, pen: { colour: "#b8b5ae", width: 1 } };
  return { ...style, keys: [...style.keys, blank] };
}
