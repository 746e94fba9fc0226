// A strip for each agent, which shows its state at every tick.

import { card, html, makeChoosable } from "../kit/dom.js";
import { clamp } from "../kit/numbers.js";
import { DIFFERS } from "./states.js";

/** @import {Clock} from "../kit/clock.js" */
/** @import {Agent, Recording} from "./recording.js" */
/** @import {State} from "./states.js" */

const MOST_COLUMNS = 260;
// The last is for the moves that differ.
const STRIP_ROWS = 4;

/**
 * @param {(State | undefined)[]} history
 * @param {Agent["difference"]} [differences]
 */
function stripOf(history, differences) {
  const width = Math.min(history.length, MOST_COLUMNS);
  const columnOf = (/** @type {number} */ frame) => Math.floor((frame * width) / history.length);
  /** @type {(State | undefined)[]} */
  const columns = [];
  for (const [frame, state] of history.entries()) {
    const column = columnOf(frame);
    if (state && state.rank > (columns[column]?.rank ?? 0)) columns[column] = state;
  }
  const canvas = html("canvas", { width, height: STRIP_ROWS });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  for (const [column, state] of columns.entries()) {
    pen.fillStyle = state?.colour ?? "transparent";
    pen.fillRect(column, 0, 1, STRIP_ROWS - 1);
  }
  pen.fillStyle = DIFFERS.colour;
  differences?.each((_, from, until) => {
    pen.fillRect(columnOf(from), STRIP_ROWS - 1, columnOf(until - 1) - columnOf(from) + 1, 1);
  });
  return canvas;
}

/**
 * Pressing or dragging on it goes to that tick.
 * @param {HTMLCanvasElement} strip
 * @param {Clock} clock
 */
function makeSeekable(strip, clock) {
  const seek = (/** @type {PointerEvent} */ { clientX }) => {
    const { left, width } = strip.getBoundingClientRect();
    clock.seek(Math.floor(clamp((clientX - left) / width, 0, 1) * clock.frames.count));
  };
  strip.addEventListener("pointerdown", (event) => {
    strip.setPointerCapture(event.pointerId);
    seek(event);
  });
  strip.addEventListener("pointermove", (event) => {
    if (strip.hasPointerCapture(event.pointerId)) seek(event);
  });
  return strip;
}

/**
 * @param {string} name
 * @param {(State | undefined)[]} history
 * @param {Clock} clock
 * @param {Agent["difference"]} [differences]
 */
function stripRow(name, history, clock, differences) {
  const now = html("td");
  const strip = html("td", { class: "strip" }, makeSeekable(stripOf(history, differences), clock));
  clock.watch(() => {
    const state = history[clock.frame]?.name ?? "Absent";
    if (now.textContent !== state) now.textContent = state;
  });
  return html("tr", {}, html("th", { scope: "row", title: name }, name), strip, now);
}

/**
 * @param {Recording} recording
 * @param {Clock} clock
 * @param {(agent: Agent) => void} choose
 */
export function stripsSection({ agents, history }, clock, choose) {
  const drawn = agents.filter(({ body }) => body.size > 0);
  const rows = new Map(
    drawn.map((agent) => {
      const row = stripRow(agent.name, agent.history, clock, agent.difference);
      return [agent, makeChoosable(row, () => choose(agent))];
    }),
  );
  /** @type {(name: string, belongs: (agent: Agent) => boolean) => HTMLElement | false} */
  const group = (name, belongs) => {
    const heading = html("tr", { class: "group" }, html("th", { colspan: 3 }, name));
    const members = drawn.filter(belongs).map((agent) => rows.get(agent));
    return members.length > 0 && html("tbody", {}, heading, ...members);
  };
  const table = html(
    "table",
    {},
    html("tbody", {}, stripRow("Answers", history, clock)),
    group("NPCs", ({ role }) => role === "npc"),
    group("Seekers", ({ isSeeker }) => isSeeker),
    group("Observers", ({ role, isSeeker }) => role === "observer" && !isSeeker),
    group("Targets", ({ role }) => role === "target"),
  );
  const cursor = html("div", { class: "strip-cursor" });
  clock.watch(() => cursor.style.setProperty("--at", `${(clock.frame + 0.5) / history.length}`));
  const list = html("div", { class: "strip-list" }, html("div", {}, table, cursor));
  const lead = "Choose one here or on the map. Press a strip to go there.";
  return {
    element: card("strips", "Everyone, through the ticks", lead, list),
    /** @param {Agent} chosen */
    stress: (chosen) => {
      for (const [agent, row] of rows) row.ariaCurrent = `${agent === chosen}`;
    },
  };
}
