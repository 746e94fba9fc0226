// The name, the look and the gist of each strategy and crowd. The colours are survivor_chart.cc's.

/** @import {Pen} from "../kit/types.js" */

/** @typedef {{name: string, gist: string, pen: Pen}} Role */

/** @type {(name: string, colour: string, gist: string, dash?: number) => Role} */
const role = (name, colour, gist, dash) => ({ name, gist, pen: { colour, width: 2, dash } });

export const OPTIMAL = "STRATEGY_OPTIMAL";
export const STAND_STILL = "STRATEGY_STAND_STILL";
export const CAPACITY_CROWD = "CROWD_RULE_CAPACITY";
export const SPACED_CROWD = "CROWD_RULE_SPACED";

/** @type {Record<string, Role>} */
export const ROLES = {
  [OPTIMAL]: role("Optimal", "#0072b2", "knows the whole patrol, and lasts as long as any could"),
  [STAND_STILL]: role("Stand still", "#767c85", "never moves"),
  STRATEGY_LOOKAHEAD: role("Lookahead", "#56b4e9", "plans against where the guards may go"),
  STRATEGY_SIMPLE_GREEDY: role("Simple greedy", "#d55e00", "dodges to the nearest safe point"),
  STRATEGY_MAX_SHADOW: role("Max shadow", "#009e73", "dodges into the widest shadow in reach"),
  STRATEGY_SHADOW_CENTERING: role("Shadow centering", "#cc79a7", "keeps deep in its shadow"),
  STRATEGY_HYBRID: role("Hybrid", "#e69f00", "keeps deep in its shadow, and dodges if it must"),
  CROWD_RULE_FORWARD: role(
    "Forward crowd",
    "#8c7a1a",
    "shares no cell, and whoever has the fewest options moves first",
    5,
  ),
  CROWD_RULE_REVERSE: role(
    "Reverse crowd",
    "#5b2a86",
    "is planned from the end back, so it counts those hidden from each time on",
    5,
  ),
  CROWD_RULE_RANDOM: role("Random crowd", "#56b4e9", "shares no cell, and moves at random", 5),
  [CAPACITY_CROWD]: role("Capacity", "#1a1d21", "is the most who can all stay hidden", 2),
  [SPACED_CROWD]: role("Spaced crowd", "#b3261e", "all stay hidden, and no two bodies overlap", 2),
};
