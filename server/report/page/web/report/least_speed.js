import { card, html } from "../kit/dom.js";
import { countAt, LineChart } from "../kit/line_chart.js";
import { amount, percentage } from "../kit/numbers.js";
import { OPTIMAL, ROLES } from "./cast.js";

/** @import {Report} from "./report.js" */

/**
 * How many starts last to the end at each speed.
 * @param {Report} report
 */
export function leastSpeedSection({ data, plane }) {
  if (!data.findings.leastSpeeds) return undefined;
  const { rungs, maxSpeed } = data.findings.leastSpeeds;
  const most = rungs.at(-1)?.survivors ?? 0;
  const curve = {
    name: "Never seen",
    pen: { ...ROLES[OPTIMAL].pen, width: 2.5 },
    xs: [0, ...rungs.map(({ speed }) => speed), maxSpeed],
    ys: [0, ...rungs.map(({ survivors }) => survivors), most],
  };
  const { starts } = data.result;
  const plan = { title: "Survivors by speed", height: 180, xEnd: maxSpeed, yEnd: starts };
  const chart = new LineChart({ ...plan, xText: amount }, [curve]);
  chart.setCursor(data.spec.hider.speed);
  const still = percentage(countAt(curve, 0), starts);
  const enough = rungs.at(-1)?.speed ?? 0;
  return card(
    "least-speed",
    "Least speed",
    `Starts that stay unseen at each speed, in ${plane.units}/s. The upright line is this hider.`,
    chart.element,
    html(
      "p",
      { class: "aside" },
      `${still} need not move, and ${percentage(most, starts)} last at ${plane.speed(enough)}. `,
      `Speeds up to ${plane.speed(maxSpeed)} were tried.`,
    ),
  );
}
