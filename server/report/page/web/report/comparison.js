// The compared cases: all on one chart for a strategy, then a chart of the strategies for each.

import { Frames } from "../kit/clock.js";
import { card, chooser, html, labelled, table, tableRow } from "../kit/dom.js";
import { keyList, swatch } from "../kit/legend.js";
import { LineChart } from "../kit/line_chart.js";
import { amount, percentage, seconds } from "../kit/numbers.js";
import { ROLES } from "./cast.js";

/** @import {Curve} from "../kit/line_chart.js" */
/** @import {Report} from "./report.js" */
/** @import {ComparedCase} from "./types.js" */

// After Okabe and Ito, as in colours.cc.
const CASE_COLOURS = [
  "#0072b2",
  "#d55e00",
  "#009e73",
  "#cc79a7",
  "#e69f00",
  "#56b4e9",
  "#5b2a86",
  "#8c7a1a",
];
const CASE_DASHES = [undefined, 7, 2];

/**
 * Each is named by what sets it apart.
 * @param {Report} report
 */
function namedCases({ data, plane }) {
  const { cases } = data.findings;
  /** @type {(field: keyof ComparedCase) => boolean} */
  const varies = (field) => cases.some((each) => each[field] !== cases[0][field]);
  return cases.map((compared, i) => ({
    ...compared,
    name: [
      varies("scenario") && (compared.scenario || "As analysed"),
      (varies("speed") || !(varies("scenario") || varies("radius"))) && plane.speed(compared.speed),
      varies("radius") && `radius ${plane.length(compared.radius)}`,
    ]
      .filter(Boolean)
      .join(", "),
    frames: new Frames(compared),
    pen: {
      colour: CASE_COLOURS[i % CASE_COLOURS.length],
      width: 2,
      dash: CASE_DASHES[Math.floor(i / CASE_COLOURS.length) % CASE_DASHES.length],
    },
  }));
}

/** @param {Report} report */
export function comparisonSection(report) {
  const cases = namedCases(report);
  if (cases.length === 0) return undefined;
  const { clock } = report;
  const strategies = cases[0].outcomes.map(({ strategy }) => strategy);

  /** @type {(title: string, height: number, curves: Curve[]) => LineChart} */
  const chartOf = (title, height, curves) => {
    const xEnd = Math.max(...cases.map(({ frames }) => frames.duration));
    const yEnd = Math.max(...cases.map(({ starts }) => starts));
    const pick = (/** @type {number} */ time) => clock.seekTime(time);
    const chart = new LineChart({ title, height, xEnd, yEnd, xText: seconds, pick }, curves);
    clock.watch(() => chart.setCursor(clock.time));
    return chart;
  };
  /** @param {number} index Of the strategy. */
  const curvesOf = (index) =>
    cases.map(({ name, pen, frames, outcomes }) => ({
      name,
      pen,
      xs: frames.times,
      ys: outcomes[index].survivors,
    }));

  const first = Math.max(strategies.indexOf(report.lead.strategy), 0);
  const together = chartOf("Survivors in every case", 300, curvesOf(first));
  const names = strategies.map((strategy) => ROLES[strategy].name);
  const select = chooser("case-strategy", names, (index) => together.setCurves(curvesOf(index)));
  select.selectedIndex = first;

  const rows = cases.map(({ name, pen, starts, outcomes }) =>
    tableRow([
      html("span", {}, swatch({ pen }), name),
      amount(starts),
      ...outcomes.map(({ finalSurvivors }) =>
        html(
          "span",
          {},
          amount(finalSurvivors),
          html("small", {}, percentage(finalSurvivors, starts)),
        ),
      ),
    ]),
  );
  const apart = cases.map(({ name, frames, outcomes }) => {
    const curves = outcomes.map(({ strategy, survivors }) => ({
      ...ROLES[strategy],
      xs: frames.times,
      ys: survivors,
    }));
    return html("figure", {}, html("figcaption", {}, name), chartOf(name, 160, curves).element);
  });
  return card(
    "comparison",
    "Compared cases",
    "The same level with other speeds, bodies or patrols. The table counts those never seen.",
    html(
      "div",
      { class: "halves" },
      html("div", {}, labelled("Every case for", select), together.element),
      html("div", { class: "scroller" }, table(["Case", "Starts", ...names], rows)),
    ),
    html("h3", {}, "Every strategy, case by case"),
    keyList(strategies.map((strategy) => ROLES[strategy])),
    html("div", { class: "multiples" }, ...apart),
  );
}
