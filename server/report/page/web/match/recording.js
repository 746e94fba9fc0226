// The ticks as the page asks about them.

import { Frames } from "../kit/clock.js";
import { Plane } from "../kit/plane.js";
import {
  AS_RECORDED,
  DIFFERS,
  MOTIVES,
  NPC_STATUSES,
  SEEKER_STATES,
  SEEKER_TACTICS,
  STRATEGIES,
  WARNED,
  WATCHED,
  WATCHING,
} from "./states.js";
import { countWhile, Trace } from "./trace.js";

/** @import {State} from "./states.js" */
/** @import {RowReader} from "./trace.js" */
/** @import {AgentData, MatchData} from "./types.js" */

/**
 * @typedef {Awaited<ReturnType<typeof readAgent>>} Agent
 * @typedef {Awaited<ReturnType<typeof readRecording>>} Recording
 * @typedef {NonNullable<ReturnType<Agent["move"]["at"]>>} Move
 * @typedef {NonNullable<ReturnType<Agent["npcMind"]["at"]>>} NpcMind
 * @typedef {NonNullable<ReturnType<Agent["seekerMind"]["at"]>>} SeekerMind
 * @typedef {{sight: number, rate: number, awareness: number}} Notice In hundredths.
 * @typedef {{observer: number, target: number, notice: Trace<Notice>}} Pair
 */

const WAYPOINTS_BEYOND = 4;

/** Ticks need not be evenly spaced. Where their clock goes back, the page's does not. */
class TickFrames extends Frames {
  #ticks;

  /** @param {MatchData} data */
  constructor({ ticks, times }) {
    // The step serves only to give the time two decimals.
    super({ steps: ticks.length, stride: 1, stepSeconds: 0.01 });
    this.#ticks = ticks;
    for (let frame = 1; frame < this.count; frame++) {
      this.times[frame] = this.times[frame - 1] + Math.max(times[frame] - times[frame - 1], 0);
    }
    this.duration = this.times[this.count - 1];
  }

  /** @param {number} frame */
  nameOf(frame) {
    return `tick ${this.#ticks[frame]}`;
  }

  /** @param {number} time */
  frameNear(time) {
    return Math.max(countWhile(this.count, (frame) => this.times[frame] <= time) - 1, 0);
  }
}

/**
 * @param {AgentData} agent
 * @param {number} number
 * @param {MatchData} data
 * @param {Pair[]} allPairs
 */
async function readAgent(agent, number, { texts, lists, ticks }, allPairs) {
  const isNpc = agent.role === "npc";
  const states = Object.values(isNpc ? NPC_STATUSES : SEEKER_STATES);
  const text = (/** @type {RowReader} */ row) => texts[row.number()];
  const list = (/** @type {RowReader} */ row) => lists[row.number()];
  const [body, move, npcMind, seekerMind, view, difference] = await Promise.all([
    Trace.read(agent.body, (row) => ({
      place: row.point(),
      heading: (row.number() * Math.PI) / 1800,
      radius: row.number(),
      crouches: row.flag(),
      traits: text(row),
    })),
    Trace.read(agent.move, (row) => ({
      state: states[row.number()],
      error: text(row),
      to: row.place(),
      beyond: Array.from({ length: WAYPOINTS_BEYOND }, () => row.place()).filter((at) => !!at),
      nudgedTo: row.place(),
      goal: row.place(),
      leash: row.disc(),
    })),
    Trace.read(isNpc ? agent.mind : null, (row) => ({
      motive: MOTIVES[row.number()],
      strategy: STRATEGIES[row.number()],
      wasCutShort: row.flag(),
      seenNow: list(row),
      seenIfItStays: list(row),
      seenAfter: list(row),
      unknown: list(row),
    })),
    Trace.read(isNpc ? null : agent.mind, (row) => ({
      tactic: SEEKER_TACTICS[row.number()],
      gaveUp: row.flag(),
      target: row.number(),
      lead: row.disc(),
      leadTime: Number(text(row)),
    })),
    Trace.read(agent.view, (row) => ({ standing: row.number(), crouching: row.number() })),
    Trace.read(agent.difference, (row) => ({ to: row.place(), how: text(row) })),
  ]);
  const pairs = allPairs.filter(({ observer, target }) => observer === number || target === number);

  /** @type {(State | undefined)[]} By frame; nothing where it is not in the tick. */
  const history = new Array(ticks.length).fill(undefined);
  const passive = agent.role === "target" ? WATCHED : WATCHING;
  body.each((_, from, until) => history.fill(passive[0], from, until));
  for (const { notice } of pairs) {
    notice.each(({ awareness }, from, until) => {
      const state = passive[Math.sign(awareness) + Number(awareness === 100)];
      for (let frame = from; frame < until; frame++) {
        if (state.rank > (history[frame]?.rank ?? 0)) history[frame] = state;
      }
    });
  }
  move.each(({ state }, from, until) => history.fill(state, from, until));

  const { name, role } = agent;
  const traces = { body, move, npcMind, seekerMind, view, difference };
  return { name, role, isSeeker: !isNpc && move.size > 0, ...traces, pairs, history };
}

/** @param {MatchData} data */
export async function readRecording(data) {
  const scene = await Trace.read(data.scene, (row) => ({
    shot: row.number(),
    barriers: row.number(),
    regions: row.number(),
    warnings: data.texts[row.number()].split("\n").filter(Boolean),
    difference: data.texts[row.number()],
  }));
  const pairs = await Promise.all(
    data.pairs.map(async (pair) => ({
      ...pair,
      notice: await Trace.read(pair.notice, (row) => ({
        sight: row.number(),
        rate: row.number(),
        awareness: row.number(),
      })),
    })),
  );
  /** @type {(State | undefined)[]} */
  const history = new Array(data.ticks.length).fill(AS_RECORDED);
  scene.each(({ warnings, difference }, from, until) => {
    if (difference || warnings.length > 0) history.fill(difference ? DIFFERS : WARNED, from, until);
  });
  const switches = new Map(data.switches.map((each) => [each.key, each]));
  return {
    data,
    plane: new Plane(data.level),
    frames: new TickFrames(data),
    scene,
    history,
    pairs,
    agents: await Promise.all(data.agents.map((each, i) => readAgent(each, i, data, pairs))),
    /** @type {(key: string, frame: number) => boolean} */
    isSwitchOn: (key, frame) => {
      const { startsOn = false, flips = [] } = switches.get(key) ?? {};
      return startsOn === (countWhile(flips.length, (i) => flips[i] <= frame) % 2 === 0);
    },
  };
}
