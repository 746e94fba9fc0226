// The survivor curve of each strategy and crowd, over a table that is also their legend.

import { card, html, makeChoosable, table, tableRow } from "../kit/dom.js";
import { swatch } from "../kit/legend.js";
import { LineChart } from "../kit/line_chart.js";
import { amount, percentage, seconds } from "../kit/numbers.js";
import { CAPACITY_CROWD, ROLES, SPACED_CROWD } from "./cast.js";

/** @import {Report} from "./report.js" */
/** @import {Outcome} from "./types.js" */

/**
 * @param {Report} report
 * @returns {{troupe: string, ys: number[], last: number, outcome?: Outcome}[]}
 */
function contenders({ data, clock }) {
  const { outcomes, crowds, capacity } = data.result;
  /** @type {(troupe: string, size: number | undefined) => ReturnType<typeof contenders>} */
  const steady = (troupe, size) =>
    size === undefined ? [] : [{ troupe, ys: clock.frames.times.map(() => size), last: size }];
  return [
    ...outcomes
      .toSorted((a, b) => b.finalSurvivors - a.finalSurvivors)
      .map((outcome) => ({
        troupe: outcome.strategy,
        ys: outcome.survivors,
        last: outcome.finalSurvivors,
        outcome,
      })),
    ...crowds.map((crowd) => ({
      troupe: crowd.rule,
      ys: crowd.survivors,
      last: crowd.finalSurvivors,
    })),
    ...steady(CAPACITY_CROWD, capacity?.lowerBound),
    ...steady(SPACED_CROWD, capacity?.spaced),
  ];
}

/**
 * @param {Report} report
 * @param {Outcome | undefined} outcome
 */
function gistOf({ troupe, plane, data }, outcome) {
  const gist = [html("strong", {}, ROLES[troupe].name), ` ${ROLES[troupe].gist}.`];
  if (!outcome || data.result.starts === 0) return gist;
  const { meanSurvival, meanDistance } = outcome;
  const lasts = `${amount(meanSurvival)} of ${amount(data.result.steps)} steps`;
  const walks = meanDistance === undefined ? "" : ` and walks ${plane.length(meanDistance)}`;
  return [...gist, ` On average it lasts ${lasts}${walks}.`];
}

/** @param {Report} report */
export function survivorsSection(report) {
  const { clock, data, plane } = report;
  const entries = contenders(report).map(({ troupe, ys, last, outcome }) => {
    const { name, pen } = ROLES[troupe];
    const now = html("span", { class: "count" });
    // It changes as the replay runs, and must not move the columns.
    now.style.minWidth = `${amount(Math.max(...ys)).length}ch`;
    const rescue = outcome?.rescueShare;
    const row = tableRow([
      html("span", {}, swatch({ pen }), name),
      now,
      amount(last),
      percentage(last, data.result.starts),
      rescue === undefined ? "" : percentage(rescue),
    ]);
    makeChoosable(row, () => report.chooseTroupe(troupe));
    return { troupe, outcome, row, now, curve: { name, pen, xs: clock.frames.times, ys } };
  });
  const chart = new LineChart(
    {
      title: "Hiders not yet seen, over time",
      height: 220,
      xEnd: clock.frames.duration,
      xText: seconds,
      pick: (time) => clock.seekTime(time),
    },
    entries.map(({ curve }) => curve),
  );
  const gist = html("p", { class: "aside" });
  const shadow = html("b", { id: "hidden-area" });

  clock.watch(() => {
    chart.setCursor(clock.time);
    for (const { now, curve } of entries) now.textContent = amount(curve.ys[clock.frame]);
    shadow.textContent = plane.area(data.result.hiddenArea[clock.frame]);
  });
  report.watch(() => {
    const chosen = entries.find(({ troupe }) => troupe === report.troupe);
    for (const { row } of entries) row.ariaCurrent = `${row === chosen?.row}`;
    chart.stress(chosen?.curve);
    gist.replaceChildren(...gistOf(report, chosen?.outcome));
  });

  const columns = ["Choose to replay", "Now", "At end", "Share", "Rescue"];
  const rows = entries.map(({ row }) => row);
  return card(
    "survivors",
    "Survivors",
    "Hiders not yet seen, with one on every start.",
    chart.element,
    html("div", { class: "scroller" }, table(columns, rows)),
    gist,
    html("p", { class: "aside" }, "Hidden floor now: ", shadow, "."),
    html("p", { class: "aside" }, "Rescue runs from standing still (0%) to optimal (100%)."),
  );
}
