// The map with its choosers, its timeline and its legend.

import { chooser, html, labelled } from "../kit/dom.js";
import { colourBar, keyList } from "../kit/legend.js";
import { timeline } from "../kit/timeline.js";
import { ROLES } from "./cast.js";
import { surroundingsOf } from "./highlight_layer.js";
import { nameOfMap } from "./map_styles.js";

/** @import {Report} from "./report.js" */
/** @import {Scene} from "./scene.js" */

/** @param {Report} report */
function mapChooser(report) {
  const { maps } = report.data;
  const names = [...maps.map(nameOfMap), "None"];
  const select = chooser("map-chooser", names, (index) => report.chooseMap(maps[index]));
  report.watch(() => {
    select.selectedIndex = report.map ? maps.indexOf(report.map) : maps.length;
  });
  return labelled("Map", select);
}

/** @param {Report} report */
function troupeChooser(report) {
  const troupes = Object.keys(ROLES).filter((troupe) => troupe in report.data.troupes);
  const names = troupes.map((troupe) => ROLES[troupe].name);
  const select = chooser("troupe-chooser", names, (index) => report.chooseTroupe(troupes[index]));
  report.watch(() => {
    select.selectedIndex = troupes.indexOf(report.troupe);
  });
  return labelled("Replay", select);
}

/** @param {Scene} scene */
function layerToggles(scene) {
  const toggles = scene.layerNames.map((name) => {
    const box = html("input", { type: "checkbox", id: `show-${name.toLowerCase()}`, checked: "" });
    box.addEventListener("change", () => scene.showLayer(name, box.checked));
    return html("label", {}, box, name);
  });
  return html("div", { class: "toggles" }, ...toggles);
}

/** @param {Report} report */
function switchEvents({ switches }) {
  return switches.flatMap(({ key, changes }) =>
    changes.map(({ frame, state }) => ({ frame, name: `${key}: ${state}` })),
  );
}

/** @param {Scene} scene */
function heatLegend({ heat }) {
  if (!heat) return [];
  const { caption, bar, keys } = heat.style;
  const scale = html("div", { class: "heat-scale" }, bar && colourBar(bar), keyList(keys));
  return [html("h3", {}, caption), scale];
}

/**
 * Brings each finding that is chosen into view, and the whole level back once none is.
 * @param {Report} report
 * @param {Scene} scene
 */
function followHighlights(report, { view }) {
  let shown = report.highlight;
  report.watch(() => {
    if (report.highlight === shown) return;
    shown = report.highlight;
    if (!shown) return view.showAll();
    view.show(surroundingsOf(report, shown));
    view.element.scrollIntoView({ block: "nearest" });
  });
  addEventListener("keydown", ({ key }) => {
    if (key === "Escape") report.chooseHighlight(undefined);
  });
}

/**
 * @param {Report} report
 * @param {Scene} scene
 */
export function stageSection(report, scene) {
  const legend = html("div", { id: "heat-legend" });
  const tally = html("span", { id: "tally" });
  const updateTally = () => {
    const layer = scene.hiders?.layer;
    const hidden = layer?.hiddenAt(report.clock.frame).length ?? 0;
    tally.textContent = report.isSampleAside
      ? "Press Esc, or choose the row again, to go back"
      : `${hidden} of ${layer?.size ?? 0} replayed hiders are hidden`;
  };
  scene.view.caption.append(tally);

  const section = html(
    "section",
    { id: "stage", class: "card", "aria-label": "The level" },
    html(
      "div",
      { class: "toolbar" },
      mapChooser(report),
      troupeChooser(report),
      layerToggles(scene),
    ),
    scene.view.element,
    timeline(report.clock, switchEvents(report)),
    html("div", { class: "legend" }, legend, keyList(scene.keys())),
  );
  let updates = 0;
  report.clock.watch(updateTally);
  report.watch(async () => {
    section.ariaBusy = `${++updates > 0}`;
    await scene.update();
    legend.replaceChildren(...heatLegend(scene));
    updateTally();
    section.ariaBusy = `${--updates > 0}`;
  });
  followHighlights(report, scene);
  return section;
}
