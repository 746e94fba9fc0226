import { HeatLayer, Raster } from "../kit/heat_layer.js";
import { HIDER_KEYS, HiderLayer } from "../kit/hider_layer.js";
import { LevelLayer } from "../kit/level_layer.js";
import { MapView } from "../kit/map_view.js";
import { PatrolLayer } from "../kit/patrol_layer.js";
import { paintHighlight, paintPins } from "./highlight_layer.js";
import { styleOfMap } from "./map_styles.js";
import { HIDDEN_PATH, PathLayer } from "./path_layer.js";

/** @import {Sheet} from "../kit/map_view.js" */
/** @import {Painter} from "../kit/painter.js" */
/** @import {Point} from "../kit/types.js" */
/** @import {MapStyle} from "./map_styles.js" */
/** @import {Highlight, Report} from "./report.js" */
/** @import {MapData} from "./types.js" */

/** @typedef {"Sight" | "Hiders" | "Tracks" | "Names"} LayerName */

/** Everything on the map, in order, kept up with the clock and the reader's choices. */
export class Scene {
  #report;
  #level;
  #patrols;
  #paths;
  #findings;
  /** @type {Set<LayerName>} */
  #hidden = new Set();
  /** @type {Sheet[]} */
  #sheets;
  /** @type {{map: MapData, raster: Raster, style: MapStyle, layer: HeatLayer} | undefined} */
  heat;
  /** @type {{troupe: string, layer: HiderLayer} | undefined} */
  hiders;

  /**
   * @param {Report} report
   * @param {Highlight[][]} findings
   */
  static async read(report, findings) {
    const [level, patrols] = await Promise.all([
      LevelLayer.read(report.data.level, report.plane),
      PatrolLayer.read(report.data.replay, report.plane),
    ]);
    const scene = new Scene(report, findings, level, patrols);
    await scene.update();
    return scene;
  }

  /**
   * @param {Report} report
   * @param {Highlight[][]} findings
   * @param {LevelLayer} level
   * @param {PatrolLayer} patrols
   */
  constructor(report, findings, level, patrols) {
    this.#report = report;
    this.#findings = findings;
    this.#level = level;
    this.#patrols = patrols;
    this.#paths = new PathLayer(report);

    const { isSlow } = level;
    /** @type {Sheet[]} */
    const [ground, sight, fixtures, actors] = [
      { paint: (painter) => this.#paintGround(painter), isSlow },
      { paint: (painter) => this.#paintSight(painter) },
      { paint: (painter) => this.#paintFixtures(painter), isSlow },
      { paint: (painter) => this.#paintActors(painter) },
    ];
    this.#sheets = [ground, sight, fixtures, actors];
    this.view = new MapView(report.plane, this.#sheets, (place) => this.#describe(place));

    const flips = [...new Set(report.data.replay.switches.flatMap((each) => each.flips))];
    let flipsBefore = 0;
    report.clock.watch(() => {
      const flipsNow = flips.filter((frame) => frame <= report.clock.frame).length;
      this.view.repaint(sight, actors, ...(flipsNow === flipsBefore ? [] : [fixtures]));
      flipsBefore = flipsNow;
    });
  }

  /** @returns {LayerName[]} */
  get layerNames() {
    return this.#level.hasNames
      ? ["Sight", "Hiders", "Tracks", "Names"]
      : ["Sight", "Hiders", "Tracks"];
  }

  keys() {
    const paths = this.#paths.isEmpty ? [] : [HIDDEN_PATH];
    return [...this.#patrols.keys(), ...HIDER_KEYS, ...paths, ...this.#level.keys()];
  }

  /**
   * @param {LayerName} name
   * @param {boolean} isShown
   */
  showLayer(name, isShown) {
    if (isShown) this.#hidden.delete(name);
    else this.#hidden.add(name);
    this.view.repaint(...this.#sheets);
  }

  /** Unpacks the map and the hiders that are chosen. Only those are kept. */
  async update() {
    const { map, troupe } = this.#report;
    const [heat, hiders] = await Promise.all([
      map === this.heat?.map ? this.heat : map && this.#readHeat(map),
      troupe === this.hiders?.troupe ? this.hiders : this.#readHiders(troupe),
    ]);
    // A later choice may have overtaken this one.
    if (map === this.#report.map) this.heat = heat;
    if (troupe === this.#report.troupe) this.hiders = hiders;
    this.view.repaint(...this.#sheets);
  }

  /** @param {MapData} map */
  async #readHeat(map) {
    const raster = await Raster.read(map.raster);
    const style = styleOfMap(map, this.#report, raster.largest);
    return { map, raster, style, layer: new HeatLayer(raster, this.#report.plane, style.colourOf) };
  }

  /** @param {string} troupe */
  async #readHiders(troupe) {
    const { data, clock, plane } = this.#report;
    const radius = (data.spec.hider.radius ?? 0) / plane.spacing;
    return { troupe, layer: await HiderLayer.read(data.troupes[troupe], clock.frames, radius) };
  }

  /** @param {Point} place */
  #describe(place) {
    if (!this.heat) return "";
    const value = this.heat.raster.valueAt(place);
    return Number.isNaN(value) ? this.heat.style.blank : this.heat.style.describe(value);
  }

  /** @param {Painter} painter */
  #paintGround(painter) {
    this.#level.paintFloor(painter);
    this.heat?.layer.paint(painter);
  }

  /** @param {Painter} painter */
  #paintSight(painter) {
    if (!this.#hidden.has("Sight")) this.#patrols.paintSight(painter, this.#report.clock.frame);
  }

  /** @param {Painter} painter */
  #paintFixtures(painter) {
    if (!this.#hidden.has("Names")) this.#level.paintRegions(painter);
    this.#level.paintBarriers(painter, this.#isSwitchOn);
    if (this.#hidden.has("Tracks")) return;
    this.#patrols.paintTracks(painter);
    this.#paths.paintTracks(painter);
  }

  /** @param {Painter} painter */
  #paintActors(painter) {
    const report = this.#report;
    if (!this.#hidden.has("Hiders")) {
      if (!report.isSampleAside) this.hiders?.layer.paint(painter, report.clock.frame);
      this.#paths.paintHiders(painter);
    }
    paintHighlight(painter, report, this.#patrols);
    paintPins(painter, report, this.#findings);
    if (!this.#hidden.has("Names")) this.#level.paintNames(painter, this.#isSwitchOn);
    this.#patrols.paintGuards(painter, report.clock.frame);
  }

  #isSwitchOn = (/** @type {string} */ key) =>
    this.#patrols.isSwitchOn(key, this.#report.clock.frame);
}
