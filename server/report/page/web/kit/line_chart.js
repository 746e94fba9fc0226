import { html, svg } from "./dom.js";
import { swatch } from "./legend.js";
import { amount, clamp, compact, ticksUpTo } from "./numbers.js";

/** @import {Pen} from "./types.js" */

/**
 * Counts that each hold from their x until the next.
 * @typedef {{name: string, pen: Pen, xs: number[], ys: number[]}} Curve
 */

/**
 * @typedef {object} ChartPlan
 * @property {string} title For screen readers.
 * @property {number} height
 * @property {number} xEnd
 * @property {number} [yEnd] The highest count, unless given.
 * @property {(x: number) => string} xText
 * @property {(x: number) => void} [pick] Called as the reader clicks or drags.
 */

const PLOT_INSET = { left: 42, right: 16, top: 8, bottom: 22 };
const MOST_TIP_LINES = 12;

/**
 * @param {Curve} curve
 * @param {number} x
 */
export function countAt({ xs, ys }, x) {
  return ys[xs.findLastIndex((each) => each <= x * (1 + 1e-9))] ?? 0;
}

/** Curves from zero on both axes, with a cursor, and their counts under the pointer. */
export class LineChart {
  #plan;
  /** @type {Curve[]} */
  #curves = [];
  /** @type {Curve | undefined} */
  #stressed;
  #width = 0;
  #cursorAt = Number.NaN;
  #picture = svg("svg", { role: "img" });
  #cursor = html("div", { class: "cursor", hidden: "" });
  #tip = html("div", { class: "tip", hidden: "" });

  /**
   * @param {ChartPlan} plan
   * @param {Curve[]} curves
   */
  constructor(plan, curves) {
    this.#plan = { ...plan, xEnd: plan.xEnd || 1 };
    this.#curves = curves;
    this.#picture.ariaLabel = plan.title;
    const element = html("div", { class: "chart" }, this.#picture, this.#cursor, this.#tip);
    element.style.height = `${plan.height}px`;
    element.classList.toggle("pickable", Boolean(plan.pick));
    element.addEventListener("pointerdown", (event) => this.#onPointer(event));
    element.addEventListener("pointermove", (event) => this.#onPointer(event));
    element.addEventListener("pointerleave", () => {
      this.#tip.hidden = true;
    });
    new ResizeObserver(([{ contentRect }]) => {
      this.#width = contentRect.width;
      this.#draw();
    }).observe(element);
    this.element = element;
  }

  /** @param {Curve[]} curves */
  setCurves(curves) {
    this.#curves = curves;
    this.#draw();
  }

  /** @param {Curve | undefined} curve It is drawn thicker, and on top. */
  stress(curve) {
    this.#stressed = curve;
    this.#draw();
  }

  /** @param {number} x */
  setCursor(x) {
    this.#cursorAt = x;
    this.#cursor.hidden = !(x <= this.#plan.xEnd * (1 + 1e-9));
    this.#cursor.style.translate = `${this.#across(x)}px`;
  }

  get #plotWidth() {
    return Math.max(this.#width - PLOT_INSET.left - PLOT_INSET.right, 1);
  }

  /** @param {number} x */
  #across(x) {
    return PLOT_INSET.left + (x / this.#plan.xEnd) * this.#plotWidth;
  }

  #draw() {
    if (this.#width === 0) return;
    const { height, xEnd, xText } = this.#plan;
    const yEnd = this.#plan.yEnd ?? Math.max(...this.#curves.map(({ ys }) => Math.max(...ys)));
    const floor = height - PLOT_INSET.bottom;
    /** @param {number} y */
    const down = (y) => floor - (y / Math.max(yEnd, 1)) * (floor - PLOT_INSET.top);

    const rules = ticksUpTo(yEnd, height / 70, 1).flatMap((y) => [
      svg("path", { class: "rule", d: `M${PLOT_INSET.left} ${down(y)}h${this.#plotWidth}` }),
      svg("text", { class: "y", x: PLOT_INSET.left - 7, y: down(y) + 4 }, compact(y)),
    ]);
    const ticks = ticksUpTo(xEnd, this.#plotWidth / 150).map((x) =>
      svg("text", { class: "x", x: this.#across(x), y: height - 5 }, xText(x)),
    );
    const isStressed = (/** @type {Curve} */ curve) => Number(curve === this.#stressed);
    const lines = this.#curves
      .toSorted((a, b) => isStressed(a) - isStressed(b))
      .map((curve) =>
        svg("path", {
          class: "curve",
          d: this.#outlineOf(curve, down),
          stroke: curve.pen.colour,
          "stroke-width": curve.pen.width + 1.5 * isStressed(curve),
          "stroke-dasharray": curve.pen.dash ?? "none",
        }),
      );
    this.#picture.replaceChildren(...rules, ...ticks, ...lines);
    this.setCursor(this.#cursorAt);
  }

  /**
   * @param {Curve} curve
   * @param {(y: number) => number} down
   */
  #outlineOf({ xs, ys }, down) {
    // Stairs too fine to make out would only look rough.
    const isStairs = this.#plotWidth / xs.length > 6;
    const moves = xs.map((x, i) => {
      const [left, top] = [this.#across(x).toFixed(1), down(ys[i]).toFixed(1)];
      if (i === 0) return `M${left} ${top}h0`;
      return isStairs ? `H${left}V${top}` : `L${left} ${top}`;
    });
    return moves.join("");
  }

  /** @param {PointerEvent} event */
  #onPointer(event) {
    const left = event.clientX - this.element.getBoundingClientRect().left;
    const x = clamp((left - PLOT_INSET.left) / this.#plotWidth, 0, 1) * this.#plan.xEnd;
    if (event.buttons === 1) this.#plan.pick?.(x);

    const lines = this.#curves
      .map((curve) => ({ ...curve, count: countAt(curve, x) }))
      .sort((a, b) => b.count - a.count)
      .slice(0, MOST_TIP_LINES)
      .map(({ name, pen, count }) =>
        html("div", {}, swatch({ pen }), html("span", {}, name), html("b", {}, amount(count))),
      );
    const tip = this.#tip;
    tip.replaceChildren(html("strong", {}, this.#plan.xText(Number(x.toPrecision(3)))), ...lines);
    tip.hidden = false;
    const beside = left < this.#width / 2 ? left + 16 : left - tip.offsetWidth - 16;
    tip.style.translate = `${clamp(beside, 0, this.#width - tip.offsetWidth)}px`;
  }
}
