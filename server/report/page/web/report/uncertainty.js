// How each strategy fares when the patrols are not quite as planned.

import { colourAlong, cssColour } from "../kit/colours.js";
import { card, html, makeChoosable, table, tableRow } from "../kit/dom.js";
import { keyList } from "../kit/legend.js";
import { amount, counted, percentage } from "../kit/numbers.js";
import { ROLES } from "./cast.js";
import { SAFE_COLOUR, SURVIVAL_STOPS } from "./map_styles.js";

/** @import {Report} from "./report.js" */

/** @type {{name: string, rgb: number, holds: (share: number) => boolean}[]} */
const SHARE_BANDS = [
  { name: "Every run", rgb: SAFE_COLOUR, holds: (share) => share === 1 },
  {
    name: "Half or more",
    rgb: colourAlong(SURVIVAL_STOPS, 0.75),
    holds: (share) => share >= 0.5 && share < 1,
  },
  {
    name: "Under half",
    rgb: colourAlong(SURVIVAL_STOPS, 0.35),
    holds: (share) => share > 0 && share < 0.5,
  },
  { name: "None", rgb: SURVIVAL_STOPS[0], holds: (share) => share === 0 },
];

/**
 * @param {number[]} startsByRuns
 * @param {number} runs
 */
function shareBar(startsByRuns, runs) {
  const parts = SHARE_BANDS.map(({ name, rgb, holds }) => {
    const starts = startsByRuns.reduce((sum, count, k) => sum + (holds(k / runs) ? count : 0), 0);
    const part = html("span", { title: `${name}: ${counted(starts, "start")}` });
    part.style.flexGrow = `${starts}`;
    part.style.background = cssColour(rgb);
    return part;
  });
  const label = parts.map(({ title }) => title).join(". ");
  return html("div", { class: "shares", role: "img", "aria-label": label }, ...parts);
}

/** @param {Report} report */
export function uncertaintySection(report) {
  const { findings, maps } = report.data;
  if (!findings.uncertainty) return undefined;
  const { runs, starts, outcomes } = findings.uncertainty;
  const rows = outcomes
    .toSorted((a, b) => b.meanShare - a.meanShare)
    .map(({ strategy, meanShare, startsByRunsSurvived }) => {
      const bar = shareBar(startsByRunsSurvived, runs);
      const row = tableRow([ROLES[strategy].name, bar, percentage(meanShare)]);
      const map = maps.find((m) => m.kind === "MAP_KIND_SURVIVED_SHARE" && m.strategy === strategy);
      report.watch(() => {
        row.ariaCurrent = `${report.map === map}`;
      });
      return makeChoosable(row, () => report.chooseMap(map));
    });
  return card(
    "uncertainty",
    "Uncertain patrols",
    `How many of ${counted(runs, "run")} each of ${amount(starts)} starts survives.`,
    table(["Choose one to map", "Starts, by the runs survived", "Mean"], rows),
    keyList(SHARE_BANDS.map(({ name, rgb }) => ({ name, fill: cssColour(rgb) }))),
  );
}
