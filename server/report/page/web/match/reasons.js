// Why an agent did what it did at a tick, in plain words. They follow core/match/director.cc.

import { seconds } from "../kit/numbers.js";
import { NPC_STATUSES, SEEKER_STATES } from "./states.js";

/** @import {Point} from "../kit/types.js" */
/** @import {Agent, Move, NpcMind, Recording, SeekerMind} from "./recording.js" */

const NAMES = new Intl.ListFormat("en-GB");
const MOST_PAIRS_TOLD = 8;
// On the lattice, where each end is rounded.
const ROUNDING = 3;

const STRATEGY_AIMS = {
  lookahead: "to where lookahead gives it the best chance of staying hidden",
  simple_greedy: "by the simple_greedy strategy",
  max_shadow: "by the max_shadow strategy",
  shadow_centering: "by the shadow_centering strategy",
  hybrid: "by the hybrid strategy",
  optimal: "by lookahead, for the known patrol gives it no safe move here",
  stand_still: "",
};
const TACTIC_AIMS = {
  sweep: "goes where it will see the most probability soonest",
  highestCell: "goes to the most probable cell",
  lastKnown: "goes to the last known position, and then to random points",
};

/** @type {(from: Point, to: Point) => number} */
export const apart = (from, to) => Math.hypot(to.x - from.x, to.y - from.y);

/** One agent at one frame. */
export class Reasons {
  #recording;
  #agent;
  #frame;

  /**
   * @param {Recording} recording
   * @param {Agent} agent
   * @param {number} frame
   */
  constructor(recording, agent, frame) {
    this.#recording = recording;
    this.#agent = agent;
    this.#frame = frame;
  }

  /** What it does and why. */
  gist() {
    const move = this.#agent.move.at(this.#frame);
    const npc = this.#agent.npcMind.at(this.#frame);
    const seeker = this.#agent.seekerMind.at(this.#frame);
    if (!this.#agent.body.at(this.#frame)) return "It is not in this tick.";
    if (move?.error) return `It has no move, for its request is at fault: ${move.error}.`;
    if (move && npc) return this.#npcGist(move, npc);
    return move && seeker ? this.#seekerGist(move, seeker) : "The game moves it.";
  }

  /** All else that bears on it. */
  details() {
    const move = this.#agent.move.at(this.#frame);
    const npc = this.#agent.npcMind.at(this.#frame);
    const body = this.#agent.body.at(this.#frame);
    if (!body) return [];
    const before = this.#agent.move.at(this.#frame - 1);
    const sentTo = before?.to ?? before?.nudgedTo ?? this.#agent.body.at(this.#frame - 1)?.place;
    const strayed = move && before && !before.error && sentTo ? apart(sentTo, body.place) : 0;
    return [
      ...(move && npc ? this.#sightings(move, npc) : []),
      ...this.#notices(),
      move?.nudgedTo &&
        `It touched a barrier, and was planned from ${this.#place(move.nudgedTo)} instead.`,
      npc?.wasCutShort && "Its search ran out of the work budget, so there may be a better move.",
      strayed > ROUNDING &&
        `The game has it ${this.#length(strayed)} from where the tick before sent it.`,
    ].filter((line) => typeof line === "string");
  }

  /** Where it is, and where it is sent. */
  course() {
    const body = this.#agent.body.at(this.#frame);
    const move = this.#agent.move.at(this.#frame);
    if (!body) return "";
    const to = move?.to ? `, sent to ${this.#place(move.to)}` : "";
    const goal = move?.goal ? `, with its goal at ${this.#place(move.goal)}` : "";
    return `At ${this.#place(body.place)}${to}${goal}.`;
  }

  /**
   * @param {Move} move
   * @param {NpcMind} mind
   */
  #npcGist(move, mind) {
    switch (mind.motive) {
      case "strategy":
        return `It moves ${STRATEGY_AIMS[mind.strategy]}${move.goal ? ", and its goal must wait" : ""}.`;
      case "cover":
        return move.to
          ? "No move is safe, so it runs for the cover that it can reach soonest."
          : "No move is safe, and it makes no headway towards cover.";
      case "goal":
        if (!move.to) return "It is at its goal, or as near as it can get.";
        return mind.seenAfter.some((each) => !mind.unknown.includes(each))
          ? "No move is safe, and it finds no better way to cover, so it carries on to its goal."
          : "It makes for its goal.";
      case "confines":
        return "It goes back within its leash or out of a forbidden region, seen or not.";
      case "room":
        return "It steps away from another NPC, to keep apart.";
      case "delay":
        return "It has cause to hide, but carries on as it was until its reaction delay is over.";
      case "knownPatrol":
        return `It ${move.to ? "moves" : "waits"} as is optimal against the known patrol.`;
      default:
        return this.#whyItStays(move, mind);
    }
  }

  /**
   * @param {Move} move
   * @param {NpcMind} mind
   */
  #whyItStays({ state, goal }, { strategy, seenNow, seenAfter, unknown }) {
    const knowsOf = (/** @type {number[]} */ some) => some.some((each) => !unknown.includes(each));
    if (strategy === "stand_still") return "It never moves, for its strategy is stand_still.";
    if (knowsOf(seenAfter)) {
      const looksAhead = strategy === "lookahead" || strategy === "optimal";
      return looksAhead || knowsOf(seenNow)
        ? "It stays, for it found no cover that it can reach."
        : `No move is safe, and ${strategy} does not run until it has been seen.`;
    }
    if (seenAfter.length > 0) return "It stays, for it does not know that it is in danger.";
    if (goal) return "It waits, for a step towards its goal would show it or spoil its chances.";
    return state === NPC_STATUSES.seen
      ? "It stays, for it will be out of sight after the step."
      : "It is hidden, and has no reason to move.";
  }

  /**
   * @param {Move} move
   * @param {NpcMind} mind
   */
  #sightings(move, { seenNow, seenIfItStays, seenAfter, unknown }) {
    const unheeded = unknown.filter((each) => seenNow.includes(each) || seenAfter.includes(each));
    return [
      seenNow.length > 0 && `It is seen now by ${this.#names(seenNow)}.`,
      move.to &&
        seenIfItStays.length > 0 &&
        `If it stayed, it would be seen by ${this.#names(seenIfItStays)}.`,
      seenAfter.length > 0 && `After the step it will be seen by ${this.#names(seenAfter)}.`,
      seenAfter.length === 0 && seenNow.length > 0 && "After the step it will be hidden.",
      unheeded.length > 0 && `It does not know of ${this.#names(unheeded)}.`,
    ];
  }

  /**
   * @param {Move} move
   * @param {SeekerMind} mind
   */
  #seekerGist({ state, goal }, { tactic, gaveUp, target, lead, leadTime }) {
    const whom = this.#recording.agents[target]?.name ?? "a stranger";
    if (state === SEEKER_STATES.pursuing) {
      const sees = this.#agent.pairs.some(
        (pair) => pair.target === target && pair.notice.at(this.#frame)?.sight,
      );
      return `It pursues ${whom}, whom ${sees ? "it" : "one who shares its map"} has in sight.`;
    }
    if (state === SEEKER_STATES.tracking) {
      const ago = seconds(Number((this.#recording.data.times[this.#frame] - leadTime).toFixed(2)));
      const since = lead ? `, last seen or heard ${ago} ago at ${this.#place(lead.centre)}` : "";
      return `It looks for ${whom}${since}, and ${TACTIC_AIMS[tactic]}.`;
    }
    const cause = gaveUp ? "It has just given up the search" : "It has no lead";
    return goal
      ? `${cause}, so it makes for a place that it has not seen, or not lately.`
      : `${cause}, and nowhere that it can go and look.`;
  }

  #notices() {
    const { agents } = this.#recording;
    const live = this.#agent.pairs.flatMap((pair) => {
      const notice = pair.notice.at(this.#frame);
      return notice ? [{ ...pair, ...notice }] : [];
    });
    live.sort((a, b) => b.awareness - a.awareness);
    return live.slice(0, MOST_PAIRS_TOLD).map(({ observer, target, sight, rate, awareness }) => {
      const isTarget = this.#agent.role === "target";
      const who = isTarget ? agents[observer].name : "It";
      const whom = isTarget ? "it" : agents[target].name;
      const sees = sight > 0 ? `sees ${sight}% of` : "has no sight of";
      return `${who} ${sees} ${whom}: awareness ${awareness}%, rate ${(rate / 100).toFixed(2)}.`;
    });
  }

  /** @param {number[]} numbers */
  #names(numbers) {
    return NAMES.format(numbers.map((number) => this.#recording.agents[number].name));
  }

  /** @param {Point} point */
  #place(point) {
    const { plane } = this.#recording;
    return `(${plane.place(plane.fromLattice(point))})`;
  }

  /** @param {number} length */
  #length(length) {
    const { plane } = this.#recording;
    return plane.length(Number((length * plane.spacing).toPrecision(2)));
  }
}
