// Puts the report together.

import { verdictCard } from "../check/verdict.js";
import { html } from "../kit/dom.js";
import { readData } from "../kit/embedded.js";
import { notesSection, openPage } from "../kit/masthead.js";
import { comparisonSection } from "./comparison.js";
import { findingSection } from "./finding_table.js";
import { findingLists } from "./findings.js";
import { headlineSection, warningsSection } from "./headline.js";
import { leastSpeedSection } from "./least_speed.js";
import { parametersSection } from "./parameters.js";
import { Report } from "./report.js";
import { Scene } from "./scene.js";
import { stageSection } from "./stage.js";
import { survivorsSection } from "./survivors.js";
import { uncertaintySection } from "./uncertainty.js";

/** @import {VerdictData} from "../check/types.js" */
/** @import {ReportData} from "./types.js" */

/** Only a report that skulk check wrote has one. */
async function verdictSection() {
  if (!document.getElementById("verdict-data")) return undefined;
  const data = /** @type {VerdictData} */ (await readData("verdict-data"));
  return verdictCard("verdict", "Budgets", data);
}

openPage(async () => {
  const report = new Report(/** @type {ReportData} */ (await readData()));
  const lists = findingLists(report);
  const highlights = lists.map(({ rows }) => rows.flatMap(({ highlight }) => highlight ?? []));
  const scene = await Scene.read(report, highlights);
  const beside = html(
    "div",
    { class: "beside" },
    survivorsSection(report),
    ...lists.map((list) => findingSection(report, list)),
    leastSpeedSection(report),
    uncertaintySection(report),
  );
  const stage = html(
    "div",
    { class: "pinned" },
    stageSection(report, scene),
    notesSection(report.data.notes),
  );
  const content = html(
    "main",
    {},
    await verdictSection(),
    warningsSection(report),
    html("div", { class: "workbench" }, stage, beside),
    comparisonSection(report),
    parametersSection(report),
  );
  return [headlineSection(report), content];
});
