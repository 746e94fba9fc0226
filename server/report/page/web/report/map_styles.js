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

// These two are the colours of heat_map.cc.
export const SAFE_COLOUR = 0x2f6db5;
export const SURVIVAL_STOPS = [0x7a1420, 0xc23b2b, 0xea7b3b, 0xf7ba5c, 0xfdeda0];
const EFFORT_STOPS = [0xc4e8b0, 0x5cc08a, 0x21918c, 0x3b528b, 0x440154];
const RANK_STOPS = [0x0b5d3b, 0x2f9e63, 0x86cf8e, 0xc9e6b8];
const NEARNESS_STOPS = [0x5b0f6e, 0xb5367a, 0xf1705b, 0xfdc38d];
const CUT_STOPS = [0xd81b9a, 0x7b2fbe, 0x1f3a93];
const SEEN_COLOUR = 0xd5d0c4;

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
function spotStyle(_, largest) {
  // The first few ranks matter most, so they get most of the colours.
  const shareOf = (/** @type {number} */ rank) => Math.log(rank) / Math.log(Math.max(largest, 2));
  const ranks = [1, 10, 100, 1000].filter((rank) => shareOf(rank) < 0.85).concat(largest);
  const ticks = ranks.map((rank) => ({ share: shareOf(rank), text: amount(rank) }));
  return {
    caption: "The rank of each hiding spot, best first",
    bar: largest > 1 ? { stops: RANK_STOPS, ticks } : undefined,
    keys: largest > 1 ? [] : [colourKey("The one spot", RANK_STOPS[0])],
    colourOf: (rank) => colourAlong(RANK_STOPS, shareOf(rank)),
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
    ...ramp(NEARNESS_STOPS, largest, amount),
    keys: [],
    describe: (value) => `A guard comes within ${plane.length(value)}`,
    blank: "No ambush",
  };
}

/** @type {Stylist} */
function leastSpeedStyle({ plane }, largest) {
  const { bar, colourOf } = ramp(EFFORT_STOPS, largest, amount);
  const hopeless = SURVIVAL_STOPS[1];
  return {
    caption: `How fast a hider must be to stay unseen, in ${plane.units}/s`,
    bar,
    keys: [colourKey("No need to move", SAFE_COLOUR), colourKey("None fast enough", hopeless)],
    colourOf: (value) => {
      if (value === Infinity) return hopeless;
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
    ...ramp(CUT_STOPS, clock.frames.duration, seconds),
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
