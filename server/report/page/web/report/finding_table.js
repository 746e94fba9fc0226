import { card, html, makeChoosable, table, tableRow } from "../kit/dom.js";
import { amount } from "../kit/numbers.js";

/** @import {FindingList} from "./findings.js" */
/** @import {Highlight, Report} from "./report.js" */

const FIRST_ROWS = 6;
const MORE_ROWS = 50;

/**
 * A table whose rows show their findings on the map. Choosing one again lets it go.
 * @param {Report} report
 * @param {FindingList} list
 */
export function findingSection(report, { id, heading, lead, columns, rows }) {
  if (rows.length === 0) return card(id, heading, lead);
  const listing = table(columns, []);
  const body = listing.tBodies[0];
  const more = html("button", { type: "button", class: "more" });
  /** @type {Map<Highlight, HTMLElement>} */
  const shown = new Map();

  /** @param {number} count */
  const addRows = (count) => {
    for (const { cells, highlight } of rows.slice(body.rows.length, body.rows.length + count)) {
      const row = body.appendChild(tableRow(cells));
      if (!highlight) continue;
      shown.set(highlight, row);
      makeChoosable(row, () =>
        report.chooseHighlight(report.highlight === highlight ? undefined : highlight),
      );
    }
    const left = rows.length - body.rows.length;
    more.textContent = left > MORE_ROWS ? `Show more (${amount(left)} left)` : `Show ${left} more`;
    more.hidden = left === 0;
  };
  addRows(FIRST_ROWS);
  more.addEventListener("click", () => addRows(MORE_ROWS));
  report.watch(() => {
    for (const [highlight, row] of shown) row.ariaCurrent = `${highlight === report.highlight}`;
  });
  return card(id, heading, lead, html("div", { class: "scroller" }, listing), more);
}
