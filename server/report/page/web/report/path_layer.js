import { paintFound } from "../kit/hider_layer.js";
import { PAPER } from "../kit/painter.js";
import { Track } from "../kit/track.js";

/** @import {Painter} from "../kit/painter.js" */
/** @import {Report} from "./report.js" */
/** @import {HiddenPath} from "./types.js" */

export const HIDDEN_PATH = {
  name: "Hidden path",
  pen: { colour: "#d81b9a", width: 2, halo: true },
};

/**
 * @param {HiddenPath} path It must have a waypoint.
 * @param {number} time
 */
function placeOnPath({ waypoints }, time) {
  const next = waypoints.findIndex((waypoint) => waypoint.time > time);
  if (next < 1) return waypoints[next === 0 ? 0 : waypoints.length - 1].position;
  const [from, to] = [waypoints[next - 1], waypoints[next]];
  const share = (time - from.time) / (to.time - from.time);
  return {
    x: from.position.x + (to.position.x - from.position.x) * share,
    y: from.position.y + (to.position.y - from.position.y) * share,
  };
}

/** The hidden paths that were asked for, and a hider on each. */
export class PathLayer {
  #report;
  #paths;

  /** @param {Report} report */
  constructor(report) {
    this.#report = report;
    this.#paths = report.data.findings.paths
      .filter(({ waypoints }) => waypoints.length > 0)
      .map((path) => {
        const points = path.waypoints.map(({ position }) => report.plane.toLattice(position));
        return { path, track: new Track(points) };
      });
  }

  get isEmpty() {
    return this.#paths.length === 0;
  }

  /** One that is chosen is shown alone. */
  get #shown() {
    const chosen = this.#report.highlight?.path;
    return this.#paths.filter(({ path }) => !chosen || path === chosen);
  }

  /** @param {Painter} painter */
  paintTracks(painter) {
    for (const { track } of this.#shown) track.paint(painter, HIDDEN_PATH.pen);
  }

  /** @param {Painter} painter */
  paintHiders(painter) {
    const { plane, clock, highlight } = this.#report;
    const { frames } = clock;
    for (const { path } of this.#shown) {
      const place = plane.toLattice(placeOnPath(path, clock.time));
      const found = frames.frameFrom(Math.round(path.seconds / frames.stepSeconds) + 1);
      if (path.end === "PATH_END_FOUND" && clock.frame >= found) {
        paintFound(painter, place, clock.frame - found, 6);
      } else {
        painter.disc(place, 7, HIDDEN_PATH.pen.colour, { colour: PAPER, width: 2 });
      }
      if (highlight?.path === path) {
        painter.label(place, highlight.name, { fill: "#a8127a", colour: PAPER, lift: 22 });
      }
    }
  }
}
