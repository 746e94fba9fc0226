// How one scenario on one level fared against its budgets.

import { card, html, table, tableRow } from "../kit/dom.js";

/** @import {BudgetData, Verdict, VerdictData} from "./types.js" */

/** @type {Verdict[]} */
const VERDICTS = ["error", "fail", "undecided", "pass"];

/**
 * @template {{verdict: Verdict}} Judged
 * @param {Judged[]} list
 */
export function worstFirst(list) {
  return VERDICTS.flatMap((wanted) => list.filter(({ verdict }) => verdict === wanted));
}

/** @param {Verdict} verdict */
const verdictBadge = (verdict) => html("span", { class: `verdict ${verdict}` }, verdict);

/** @param {string} error */
export const errorLine = (error) => error && html("p", {}, verdictBadge("error"), " ", error);

/** @param {BudgetData[]} budgets */
function budgetTable(budgets) {
  const rows = worstFirst(budgets).map(({ verdict, name, value, limits, reason }) =>
    tableRow([verdictBadge(verdict), name, value, limits, reason]),
  );
  const headings = ["Verdict", "Budget", "Is", "Must be", "Why"];
  return rows.length > 0 && html("div", { class: "scroller" }, table(headings, rows));
}

/** @param {string} path */
function reportLink(path) {
  const href = `./${path.split("/").map(encodeURIComponent).join("/")}`;
  return html("p", {}, html("a", { href }, "Open its report, with the map and a replay"));
}

/** @param {string} text */
const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/**
 * @param {string} id
 * @param {string} heading
 * @param {VerdictData} data
 */
export function verdictCard(id, heading, { error, budgets, change, warnings, nextSteps, report }) {
  const section = card(
    id,
    heading,
    change && `${capitalised(change)}.`,
    errorLine(error),
    budgetTable(budgets),
    ...warnings.map((text) => html("p", { class: "aside" }, html("b", {}, "Warning: "), text)),
    ...nextSteps.map(({ purpose, command }) =>
      html("p", {}, `${capitalised(purpose)}:`, html("code", {}, command)),
    ),
    report && reportLink(report),
  );
  section.classList.add("verdicts");
  return section;
}
