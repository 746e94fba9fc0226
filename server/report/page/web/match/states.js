// What an agent can be at a tick. The lists are in the order of core's enums.

/**
 * @typedef {object} State
 * @property {string} name
 * @property {string} colour
 * @property {number} rank Where a strip has no room for every tick, the highest is shown.
 */

const INVALID = { name: "Invalid", colour: "#8a8f98", rank: 9 };

/** @type {Record<"hidden" | "moving" | "willBeSeen" | "seen" | "invalid", State>} */
export const NPC_STATUSES = {
  hidden: { name: "Hidden", colour: "#b9d3ea", rank: 1 },
  moving: { name: "Moving", colour: "#2f7fd0", rank: 2 },
  willBeSeen: { name: "Will be seen", colour: "#f5a524", rank: 3 },
  seen: { name: "Seen", colour: "#e0182d", rank: 4 },
  invalid: INVALID,
};

/** @type {Record<"exploring" | "pursuing" | "tracking" | "invalid", State>} */
export const SEEKER_STATES = {
  exploring: { name: "Exploring", colour: "#9fd0b0", rank: 1 },
  pursuing: { name: "Pursuing", colour: "#e0182d", rank: 3 },
  tracking: { name: "Tracking", colour: "#f5a524", rank: 2 },
  invalid: INVALID,
};

/** Of an observer who is no seeker, by the target that it is most aware of; and of a target. */
export const WATCHING = [
  { name: "Watching", colour: "#d5d4ce", rank: 1 },
  { name: "Noticing", colour: "#f5a524", rank: 2 },
  { name: "Aware", colour: "#e0182d", rank: 3 },
];
export const WATCHED = [
  { ...WATCHING[0], name: "Unnoticed" },
  { ...WATCHING[1], name: "Being noticed" },
  { ...WATCHING[2], name: "Noticed" },
];

export const DIFFERS = { name: "Differs", colour: "#b100cd", rank: 3 };
export const WARNED = { name: "Warning", colour: "#f5a524", rank: 2 };
export const AS_RECORDED = { name: "As recorded", colour: "#d5d4ce", rank: 1 };

export const MOTIVES = /** @type {const} */ ([
  "none",
  "strategy",
  "cover",
  "goal",
  "confines",
  "room",
  "delay",
  "knownPatrol",
]);
export const STRATEGIES = /** @type {const} */ ([
  "stand_still",
  "optimal",
  "simple_greedy",
  "max_shadow",
  "shadow_centering",
  "hybrid",
  "lookahead",
]);
export const SEEKER_TACTICS = /** @type {const} */ (["sweep", "highestCell", "lastKnown"]);
