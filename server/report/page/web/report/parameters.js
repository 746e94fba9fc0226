// What was analysed, and what the page leaves out.

import { card, html } from "../kit/dom.js";
import { amount, counted, seconds } from "../kit/numbers.js";

/** @import {Report} from "./report.js" */

/** @typedef {[name: string, value: string]} Fact */

/** @type {Record<string, string>} */
const LOOPS = { LOOP_CIRCUIT: "in a circuit", LOOP_BACK_AND_FORTH: "back and forth" };
const MOST_FACTS = 64;
const MOST_CHANGES = 8;

/**
 * @param {string} heading
 * @param {Fact[]} facts
 */
function factList(heading, facts) {
  if (facts.length === 0) return undefined;
  const left = facts.length - MOST_FACTS;
  const shown = left > 0 ? [...facts.slice(0, MOST_FACTS), ["…", `${amount(left)} more`]] : facts;
  const entries = shown.flatMap(([name, value]) => [html("dt", {}, name), html("dd", {}, value)]);
  return html("div", {}, html("h3", {}, heading), html("dl", { class: "facts" }, ...entries));
}

/** @type {(report: Report) => Fact[]} */
function hiderFacts({ data, plane }) {
  const { hider, starts = {} } = data.spec;
  const { regionName, region, reachableFromName, reachableFrom } = starts;
  const origin =
    reachableFromName ?? (reachableFrom && plane.place({ x: 0, y: 0, ...reachableFrom }));
  const startText = [
    amount(data.result.starts),
    (regionName ?? region) && `in ${regionName ?? "a given region"}`,
    origin && `reachable from ${origin}`,
  ];
  return [
    ["Speed", plane.speed(hider.speed)],
    ["Reach in a step", plane.length(data.result.reach)],
    ["Radius", plane.length(hider.radius ?? 0)],
    ["Stance", hider.stance === "STANCE_CROUCHING" ? "crouching" : "standing"],
    ["Starts", startText.filter(Boolean).join(", ")],
  ];
}

/** @type {(report: Report) => Fact[]} */
function guardFacts({ data, plane }) {
  return data.replay.cones.map(({ fieldOfView, range }, i) => {
    const patrol = data.spec.scenario.patrols.at(i);
    const parts = [
      patrol?.routeName,
      patrol && (patrol.speed === undefined ? "a recorded trace" : plane.speed(patrol.speed)),
      patrol?.loop && LOOPS[patrol.loop],
      patrol?.pauses && counted(patrol.pauses.length, "pause"),
      patrol?.delay && `delayed ${seconds(patrol.delay)}`,
      fieldOfView >= 360 ? "sees all round" : `sees ${amount(fieldOfView)}°`,
      range && `as far as ${plane.length(range)}`,
    ];
    return [`Guard ${i}`, parts.filter(Boolean).join(", ")];
  });
}

/** @type {(report: Report) => Fact[]} */
function switchFacts({ switches, clock }) {
  return switches.map(({ key, first, changes }) => {
    const timed = changes
      .slice(0, MOST_CHANGES)
      .map(({ frame, state }) => `, ${state} at ${seconds(clock.frames.times[frame])}`);
    return [key, `${first}${timed.join("")}${changes.length > MOST_CHANGES ? ", …" : ""}`];
  });
}

/** @type {(report: Report) => Fact[]} */
function gridFacts({ data, plane, clock }) {
  const { grid, cells, steps, stepSeconds } = data.result;
  return [
    ["Duration", seconds(clock.frames.duration)],
    ["Steps", `${amount(steps)}, of ${seconds(stepSeconds)}`],
    ["Cell size", plane.length(grid.cellSize)],
    ["Grid", `${amount(grid.columns)} × ${amount(grid.rows)}`],
    ["Cells to stand on", amount(cells)],
    ["Seed", data.spec.seed ?? "0"],
  ];
}

/** @type {(report: Report) => Fact[]} */
function sourceFacts({ data }) {
  return [
    ["Level", data.levelName || "unnamed"],
    ["Level id", data.result.levelId],
    ["Engine version", data.result.engineVersion],
  ];
}

/** @param {Report} report */
export function parametersSection(report) {
  const { labels, levelLabels, spec } = report.data;
  return card(
    "parameters",
    "Parameters",
    "The same level, spec and engine version give the same result.",
    html(
      "div",
      { class: "fact-lists" },
      factList("Hider", hiderFacts(report)),
      factList("Guards", guardFacts(report)),
      factList("Time and grid", gridFacts(report)),
      factList("Source", sourceFacts(report)),
      factList("Switches", switchFacts(report)),
      factList("Labels", Object.entries(labels)),
      factList("The level's labels", Object.entries(levelLabels)),
    ),
    html(
      "details",
      {},
      html("summary", {}, "The spec, as JSON"),
      html("pre", { id: "spec" }, JSON.stringify(spec, undefined, 2)),
    ),
  );
}
