import { Clock, Frames } from "../kit/clock.js";
import { Plane } from "../kit/plane.js";
import { OPTIMAL } from "./cast.js";

/** @import {Box, Point} from "../kit/types.js" */
/** @import {HiddenPath, MapData, ReportData} from "./types.js" */

/**
 * A finding, as the map shows it.
 * @typedef {object} Highlight
 * @property {string} name
 * @property {Box} bounds
 * @property {Point} [place]
 * @property {number} [time]
 * @property {string} [mapKind]
 * @property {string} [troupe]
 * @property {number} [patrol] The one that comes near.
 * @property {HiddenPath} [path]
 */

/** The data, and what the reader has chosen to see of it. Every section works through this. */
export class Report {
  /** @type {(() => void)[]} */
  #watchers = [];

  /** @param {ReportData} data */
  constructor(data) {
    this.data = data;
    this.plane = new Plane(data.level);
    this.clock = new Clock(new Frames(data.replay));
    const { outcomes } = data.result;
    /** The outcome that the page opens with. */
    this.lead = outcomes.find(({ strategy }) => strategy === OPTIMAL) ?? outcomes[0];
    /** The strategy or crowd rule whose hiders are replayed. */
    this.troupe = this.lead.strategy;
    /** @type {MapData | undefined} */
    this.map = data.maps.find(({ strategy }) => strategy === this.troupe);
    /** @type {Highlight | undefined} */
    this.highlight = undefined;
  }

  /** The sample of hiders would only crowd a finding that is not about them. */
  get isSampleAside() {
    return this.highlight !== undefined && !this.highlight.troupe;
  }

  /** How each switch changes, in order. */
  get switches() {
    const stateOf = (/** @type {boolean} */ isOn) => (isOn ? "on" : "off");
    return this.data.replay.switches.map(({ key, startsOn, flips }) => ({
      key,
      first: stateOf(startsOn),
      changes: flips.map((frame, i) => ({ frame, state: stateOf(startsOn === (i % 2 === 1)) })),
    }));
  }

  /** @param {() => void} watcher Called now, and after each choice. */
  watch(watcher) {
    this.#watchers.push(watcher);
    watcher();
  }

  /** @param {MapData | undefined} map If it is a strategy's, that strategy's hiders come with it. */
  chooseMap(map) {
    this.map = map;
    this.troupe = map?.strategy ?? this.troupe;
    this.#announce();
  }

  /** @param {string} troupe If the map is a strategy's, it follows. */
  chooseTroupe(troupe) {
    this.troupe = troupe;
    if (this.isSampleAside) this.highlight = undefined;
    const kind = this.map?.kind;
    this.map = this.data.maps.find((m) => m.kind === kind && m.strategy === troupe) ?? this.map;
    this.#announce();
  }

  /** @param {Highlight | undefined} highlight */
  chooseHighlight(highlight) {
    this.highlight = highlight;
    this.map = this.data.maps.find(({ kind }) => kind === highlight?.mapKind) ?? this.map;
    this.troupe = highlight?.troupe ?? this.troupe;
    if (highlight?.time !== undefined) this.clock.seekTime(highlight.time);
    this.#announce();
  }

  #announce() {
    for (const watcher of this.#watchers) watcher();
  }
}
