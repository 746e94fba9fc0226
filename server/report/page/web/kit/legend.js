import { cssColour } from "./colours.js";
import { html, svg } from "./dom.js";

/** @import {LegendKey} from "./types.js" */

/**
 * @typedef {object} ColourBar
 * @property {number[]} stops
 * @property {{share: number, text: string}[]} ticks
 */

/** @param {Omit<LegendKey, "name">} key */
export function swatch({ fill, stripe, pen, mark }) {
  const look = {
    fill: fill ?? "none",
    stroke: pen?.colour ?? "none",
    "stroke-width": Math.min(pen?.width ?? 0, fill ? 1.5 : 4),
    "stroke-dasharray": pen?.dash ? `${Math.min(pen.dash, 5)} 2.5` : "none",
  };
  const outline = {
    dot: "M4 8a5 5 0 1 0 10 0a5 5 0 1 0-10 0",
    cross: "M5 4l8 8M13 4l-8 8",
    none: fill ? "M2.5 1.5h13v13h-13z" : "M0 8h18",
  }[mark ?? "none"];
  const attributes = { class: "swatch", viewBox: "0 0 18 16", "aria-hidden": "true" };
  const stripes = stripe && svg("path", { d: "M3 8l6-6M3 14L15 2M9 14l6-6", stroke: stripe });
  return svg("svg", attributes, svg("path", { d: outline, ...look }), stripes);
}

/** @param {LegendKey[]} keys */
export function keyList(keys) {
  return html("ul", { class: "keys" }, ...keys.map((key) => html("li", {}, swatch(key), key.name)));
}

/** @param {ColourBar} bar */
export function colourBar({ stops, ticks }) {
  const band = html("div", { class: "band" });
  band.style.background = `linear-gradient(to right, ${stops.map(cssColour)})`;
  const labels = ticks.map(({ share, text }) => {
    const label = html("span", {}, text);
    label.style.left = `${100 * share}%`;
    return label;
  });
  return html("div", { class: "colour-bar" }, band, html("div", { class: "ticks" }, ...labels));
}
