// The map of a tick: the level as it then was, what is seen, and everyone in it.

import { BeliefLayer } from "../episode/belief_layer.js";
import { Drawing } from "../kit/drawing.js";
import { BARRIER_KEYS, LevelLayer, REGION } from "../kit/level_layer.js";
import { MapView } from "../kit/map_view.js";
import { INK, PAPER } from "../kit/painter.js";
import { SIGHT } from "../kit/patrol_layer.js";
import { apart, Reasons } from "./reasons.js";
import { DIFFERS, NPC_STATUSES } from "./states.js";

/** @import {Clock} from "../kit/clock.js" */
/** @import {Sheet} from "../kit/map_view.js" */
/** @import {Painter} from "../kit/painter.js" */
/** @import {LegendKey, Pen, Point} from "../kit/types.js" */
/** @import {Agent, Recording} from "./recording.js" */

const ACCENT = "#0b8a8f";
const OUTLINE = { colour: INK, width: 1.25 };
const WAY = { name: "Waypoints", pen: { colour: INK, width: 1.25, halo: true } };
const TRAIL = { name: "Its last 3 s", pen: { colour: ACCENT, width: 2, halo: true } };
const AIM = { name: "Its goal, leash or lead", pen: { colour: ACCENT, width: 1.5, dash: 4 } };
const SEEN_BY = { name: "Sees it", pen: { colour: "#e0182d", width: 1.5 } };
const THREAT = { name: "Would see it", pen: { colour: "#d9730d", width: 1.5, dash: 4 } };
const EVIDENCE = { name: "Evidence", pen: { colour: "#7b2fbe", width: 2, dash: 2 } };
const OWN_SIGHT = { colour: "#8a6500", width: 2 };
const TRAIL_SECONDS = 3;
const EVIDENCE_SECONDS = 1;
const REACH_IN_PIXELS = 16;
// Any more would hide the map.
const MOST_LABELLED = 12;

/** @param {Point[]} points */
function lineThrough(points) {
  const path = new Path2D();
  for (const { x, y } of points) path.lineTo(x, y);
  return path;
}

/** @param {{centre: Point, radius: number}} disc */
function circleOf({ centre, radius }) {
  const path = new Path2D();
  path.arc(centre.x, centre.y, radius, 0, 2 * Math.PI);
  return path;
}

export class Field {
  #recording;
  #clock;
  #level;
  #drawings;
  #beliefs;
  #scale = 1;
  /** @type {Agent | undefined} */
  #chosen;
  /** @type {Agent | undefined} */
  #pointedAt;
  #changing;

  /**
   * @param {Recording} recording
   * @param {Clock} clock
   * @param {(agent: Agent) => void} choose
   */
  static async read(recording, clock, choose) {
    const { data, plane } = recording;
    const [level, views, barriers, regions, beliefs] = await Promise.all([
      LevelLayer.read(data.level, plane),
      Drawing.read(data.views),
      Drawing.read(data.barriers),
      Drawing.read(data.regions),
      data.beliefs && BeliefLayer.read(data.beliefs, plane),
    ]);
    return new Field(recording, clock, choose, { level, views, barriers, regions, beliefs });
  }

  /**
   * @param {Recording} recording
   * @param {Clock} clock
   * @param {(agent: Agent) => void} choose
   * @param {{level: LevelLayer, views: Drawing, barriers: Drawing, regions: Drawing,
   *   beliefs?: BeliefLayer}} layers
   */
  constructor(recording, clock, choose, { level, beliefs, ...drawings }) {
    this.#recording = recording;
    this.#clock = clock;
    this.#level = level;
    this.#drawings = drawings;
    this.#beliefs = beliefs;
    const { isSlow } = level;
    /** @type {Sheet[]} */
    const sheets = [
      { paint: (painter) => level.paintFloor(painter), isSlow },
      { paint: (painter) => this.#paintSight(painter) },
      { paint: (painter) => this.#paintBarriers(painter), isSlow },
      { paint: (painter) => this.#paintAgents(painter) },
    ];
    this.#changing = [sheets[1], sheets[3]];
    this.view = new MapView(recording.plane, sheets, (place) => this.#describe(place));
    this.view.element.querySelector(".surface")?.addEventListener("click", () => {
      if (this.#pointedAt) choose(this.#pointedAt);
    });
    let doors = "";
    clock.watch(() => {
      const { frame } = clock;
      const now = `${recording.data.switches.map(({ key }) => recording.isSwitchOn(key, frame))}`;
      this.view.repaint(...this.#changing, ...(now === doors ? [] : [sheets[2]]));
      doors = now;
      const shot = recording.scene.at(frame)?.shot ?? frame;
      this.view.caption.textContent =
        shot === frame ? "" : `Sight as at ${recording.frames.nameOf(shot)}`;
    });
  }

  /** @param {Agent} agent */
  stress(agent) {
    this.#chosen = agent;
    this.view.repaint(...this.#changing);
  }

  /** @returns {LegendKey[]} */
  keys() {
    const { agents, data } = this.#recording;
    /** @type {(name: string, fill: string, pen: Pen) => LegendKey} */
    const dot = (name, fill, pen) => ({ name, fill, pen, mark: "dot" });
    const has = (/** @type {string} */ role) => agents.some((agent) => agent.role === role);
    const statuses = has("npc") ? Object.values(NPC_STATUSES) : [];
    /** @type {(LegendKey | false)[]} */
    const keys = [
      ...statuses.map(({ name, colour }) => dot(name, colour, OUTLINE)),
      dot("Observer", INK, OUTLINE),
      has("target") && dot("Target, red as it is noticed", PAPER, { colour: ACCENT, width: 2 }),
      SIGHT,
      WAY,
      !data.result.same && {
        name: "Recorded move",
        mark: "cross",
        pen: { colour: DIFFERS.colour, width: 2 },
      },
      data.evidence.length > 0 && EVIDENCE,
      ...this.#level.keys(),
    ];
    return keys.filter((key) => !!key);
  }

  /** @returns {LegendKey[]} */
  keysOfChosen() {
    const belief = { name: "Where seekers believe targets are", fill: "#d63a96" };
    const fog = { name: "Not yet seen by them", fill: "#b8bcc1" };
    const seekers = this.#beliefs ? [belief, ...(this.#beliefs.hasUnknown ? [fog] : [])] : [];
    return [TRAIL, AIM, SEEN_BY, THREAT, ...seekers];
  }

  /** Those who are in the tick, each with its body. */
  #present() {
    return this.#recording.agents.flatMap((agent) => {
      const body = agent.body.at(this.#clock.frame);
      return body ? [{ agent, ...body }] : [];
    });
  }

  /** @param {Point} place In the plane. */
  #describe(place) {
    const pointer = this.#recording.plane.toLattice(place);
    let nearest = REACH_IN_PIXELS / this.#scale;
    this.#pointedAt = undefined;
    for (const { agent, place } of this.#present()) {
      if (apart(place, pointer) >= nearest) continue;
      nearest = apart(place, pointer);
      this.#pointedAt = agent;
    }
    if (!this.#pointedAt) return "";
    const reasons = new Reasons(this.#recording, this.#pointedAt, this.#clock.frame);
    return `${this.#pointedAt.name}: ${reasons.gist()}`;
  }

  /** @param {Painter} painter */
  #paintSight(painter) {
    const { frame } = this.#clock;
    const shot = this.#recording.scene.at(frame)?.shot ?? frame;
    const stance = this.#chosen?.body.at(frame)?.crouches ? "crouching" : "standing";
    const viewOf = (/** @type {Agent | undefined} */ agent) =>
      this.#drawings.views.path(agent?.view.at(shot)?.[stance] ?? -1);
    if (this.#chosen?.isSeeker) this.#beliefs?.paint(painter, frame);
    const seen = new Path2D();
    for (const agent of this.#recording.agents) seen.addPath(viewOf(agent));
    painter.hatch(seen, SIGHT.fill, SIGHT.stripe);
    painter.stroke(seen, SIGHT.pen);
    painter.stroke(viewOf(this.#chosen), OWN_SIGHT);
  }

  /** @param {Painter} painter */
  #paintBarriers(painter) {
    this.#level.paintBarriers(painter, (key) => this.#recording.isSwitchOn(key, this.#clock.frame));
    this.#level.paintRegions(painter);
  }

  /** @param {Painter} painter */
  #paintProps(painter) {
    const { scene, data, frames, plane } = this.#recording;
    const { frame, time } = this.#clock;
    const { barriers = 0, regions = 0 } = scene.at(frame) ?? {};
    for (const [kind, { fill, pen }] of Object.values(BARRIER_KEYS).entries()) {
      const shapes = this.#drawings.barriers.path(barriers + kind);
      painter.fill(shapes, fill ?? "rgb(30 122 52 / 0.2)");
      painter.stroke(shapes, pen);
    }
    painter.stroke(this.#drawings.regions.path(regions), REGION.pen);
    for (const evidence of data.evidence) {
      if (evidence.frame > frame || time - frames.times[evidence.frame] > EVIDENCE_SECONDS)
        continue;
      const radius = Math.max(evidence.radius / plane.spacing, 8 / this.#scale);
      painter.stroke(circleOf({ centre: plane.toLattice(evidence.place), radius }), EVIDENCE.pen);
    }
  }

  /**
   * @param {Painter} painter
   * @param {Agent} agent
   * @param {Point} place
   */
  #paintChosen(painter, agent, place) {
    const { agents, frames } = this.#recording;
    const { frame, time } = this.#clock;
    const trail = [];
    for (let past = frames.frameNear(time - TRAIL_SECONDS); past <= frame; past++) {
      trail.push(agent.body.at(past)?.place);
    }
    painter.stroke(lineThrough(trail.filter((each) => !!each)), TRAIL.pen);

    const { goal, leash } = agent.move.at(frame) ?? {};
    const lead = agent.seekerMind.at(frame)?.lead;
    if (leash) painter.stroke(circleOf(leash), AIM.pen);
    if (lead) {
      const radius = Math.max(lead.radius, 9 / this.#scale);
      painter.stroke(circleOf({ ...lead, radius }), AIM.pen);
    }
    if (goal) {
      painter.stroke(lineThrough([place, goal]), AIM.pen);
      painter.cross(goal, 5, ACCENT);
    }

    const { seenNow = [], seenIfItStays = [], seenAfter = [] } = agent.npcMind.at(frame) ?? {};
    for (const observer of new Set([...seenNow, ...seenIfItStays, ...seenAfter])) {
      const eye = agents[observer].body.at(frame)?.place ?? place;
      painter.stroke(
        lineThrough([eye, place]),
        (seenNow.includes(observer) ? SEEN_BY : THREAT).pen,
      );
    }
    for (const { observer, target, notice } of agent.pairs) {
      if (!notice.at(frame)?.sight) continue;
      const ends = [observer, target].map((each) => agents[each].body.at(frame)?.place ?? place);
      painter.stroke(lineThrough(ends), SEEN_BY.pen);
    }
    painter.disc(place, 16, "rgb(11 138 143 / 0.15)", { colour: ACCENT, width: 2 });
  }

  /**
   * A ring, whose share of red is the most awareness that anyone has of it.
   * @param {Painter} painter
   * @param {Agent} agent
   * @param {Point} place
   * @param {number} size
   */
  #paintTarget(painter, agent, place, size) {
    const { frame } = this.#clock;
    const most = Math.max(0, ...agent.pairs.map(({ notice }) => notice.at(frame)?.awareness ?? 0));
    painter.disc(place, size, PAPER, { colour: ACCENT, width: 2 });
    const arc = new Path2D();
    arc.arc(place.x, place.y, size / this.#scale, 0, (2 * Math.PI * most) / 100);
    painter.stroke(arc, { colour: SEEN_BY.pen.colour, width: 4 });
  }

  /** @param {Painter} painter */
  #paintAgents(painter) {
    const { frame } = this.#clock;
    this.#scale = painter.camera.scale;
    this.#paintProps(painter);
    const present = this.#present();
    const chosen = present.filter(({ agent }) => agent === this.#chosen);
    for (const { agent, place } of chosen) this.#paintChosen(painter, agent, place);
    for (const { agent, place, radius } of present) {
      const { to = place, beyond = [] } = agent.move.at(frame) ?? {};
      painter.stroke(lineThrough([place, to, ...beyond]), WAY.pen);
      for (const each of beyond) painter.disc(each, 1.5, INK, OUTLINE);
      if (agent.role !== "target") continue;
      this.#paintTarget(painter, agent, place, Math.max(radius * this.#scale, 8) + 3);
    }
    // The chosen one again, over any who stand on it.
    for (const { agent, place, radius, heading } of [...present, ...chosen]) {
      const colour = agent.history[frame]?.colour ?? PAPER;
      if (agent.role === "npc") {
        painter.disc(place, Math.max(radius * this.#scale, 4.5), colour, OUTLINE);
      } else if (agent.role === "observer") {
        painter.disc(place, 8, INK, { colour: agent.isSeeker ? colour : PAPER, width: 2.5 });
        painter.arrowhead(place, heading, 5, PAPER);
      }
      const difference = agent.difference.at(frame);
      if (difference) painter.cross(difference.to ?? place, 4, DIFFERS.colour);
    }
    const isCrowded = present.length > MOST_LABELLED * painter.camera.zoom;
    for (const { agent, place } of [...chosen, ...(isCrowded ? [] : present)]) {
      const look = agent === this.#chosen ? { fill: ACCENT, colour: PAPER } : {};
      painter.label(place, agent.name, { fill: PAPER, colour: INK, lift: 27, ...look });
    }
  }
}
