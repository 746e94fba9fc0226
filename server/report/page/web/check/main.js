// Puts together the page of a check's verdicts.

import { html } from "../kit/dom.js";
import { readData } from "../kit/embedded.js";
import { figure, masthead, openPage } from "../kit/masthead.js";
import { amount, counted } from "../kit/numbers.js";
import { errorLine, verdictCard, worstFirst } from "./verdict.js";

/** @import {CheckData, Verdict} from "./types.js" */

/** @param {CheckData} data */
function checkHeadline({ title, error, verdicts }) {
  const budgets = verdicts.flatMap((each) => each.budgets);
  /** @type {(name: string, wanted: Verdict) => HTMLElement} */
  const tally = (name, wanted) =>
    figure(name, amount(budgets.filter(({ verdict }) => verdict === wanted).length), "");
  const errors = [error, ...verdicts.map((each) => each.error)].filter(Boolean).length;
  const synopsis = `${counted(budgets.length, "budget")} in ${counted(verdicts.length, "check")}`;
  return masthead({ kicker: "Skulk check", title, synopsis }, [
    tally("Failed", "fail"),
    tally("Undecided", "undecided"),
    tally("Passed", "pass"),
    figure("Errors", amount(errors), ""),
  ]);
}

openPage(async () => {
  const data = /** @type {CheckData} */ (await readData());
  const cards = worstFirst(data.verdicts).map((each, i) =>
    verdictCard(`check-${i}`, each.title, each),
  );
  return [checkHeadline(data), html("main", {}, errorLine(data.error), ...cards)];
});
