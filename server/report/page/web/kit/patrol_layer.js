import { Drawing } from "./drawing.js";
import { readNumbers } from "./embedded.js";
import { INK, PAPER } from "./painter.js";
import { Track } from "./track.js";

/** @import {Painter} from "./painter.js" */
/** @import {Plane} from "./plane.js" */
/** @import {LegendKey, ReplayData} from "./types.js" */

export const SIGHT = {
  name: "In sight",
  fill: "rgb(255 252 205 / 0.88)",
  stripe: "#f0cd55",
  pen: { colour: "#c99400", width: 1 },
};
const GUARD = { name: "Guard", fill: INK, pen: { colour: PAPER, width: 2 } };
const PATROL = { name: "Patrol, from the dot", pen: { colour: INK, width: 1.5, halo: true } };
const CONE = { name: "Cone and range", pen: { colour: "#c99400", width: 1.25, dash: 4 } };
// How far the edges of a cone with no range are drawn, in pixels.
const CONE_STUB = 46;

/** The guards: where they go and what they see. It also knows how the switches stand. */
export class PatrolLayer {
  #cones;
  #switches;
  #views;
  #tracks;
  #poses;

  /**
   * @param {ReplayData} replay
   * @param {Plane} plane
   */
  static async read(replay, plane) {
    const [views, tracks, poses] = await Promise.all([
      Drawing.read(replay.views),
      Drawing.read(replay.tracks),
      readNumbers(replay.poses),
    ]);
    return new PatrolLayer(replay, plane, views, tracks, poses);
  }

  /**
   * @param {ReplayData} replay
   * @param {Plane} plane
   * @param {Drawing} views
   * @param {Drawing} tracks
   * @param {Int32Array} poses
   */
  constructor(replay, plane, views, tracks, poses) {
    this.#cones = replay.cones.map(({ fieldOfView, range }) => ({
      halfAngle: (fieldOfView * Math.PI) / 360,
      isAllRound: fieldOfView >= 360,
      range: range && range / plane.spacing,
    }));
    this.#switches = new Map(replay.switches.map((each) => [each.key, each]));
    this.#views = views;
    this.#tracks = replay.cones.map((_, patrol) => new Track([...tracks.points(patrol)]));
    this.#poses = poses;
  }

  /** @returns {LegendKey[]} */
  keys() {
    const hasCones = this.#cones.some(({ isAllRound, range }) => range || !isAllRound);
    return [{ ...GUARD, mark: "dot" }, SIGHT, ...(hasCones ? [CONE] : []), PATROL];
  }

  /**
   * @param {string} key
   * @param {number} frame
   */
  isSwitchOn(key, frame) {
    const { startsOn = false, flips = [] } = this.#switches.get(key) ?? {};
    const flipped = flips.findLastIndex((flip) => flip <= frame) + 1;
    return startsOn === (flipped % 2 === 0);
  }

  /**
   * On the lattice, with the heading in radians.
   * @param {number} patrol
   * @param {number} frame
   */
  poseOf(patrol, frame) {
    const at = 3 * (frame * this.#cones.length + patrol);
    const [x, y, hundredths] = this.#poses.subarray(at, at + 3);
    return { x, y, heading: (hundredths * Math.PI) / 18000 };
  }

  /** @param {Painter} painter */
  paintTracks(painter) {
    for (const track of this.#tracks) track.paint(painter, PATROL.pen);
  }

  /**
   * @param {Painter} painter
   * @param {number} frame
   */
  paintSight(painter, frame) {
    const seen = this.#views.path(frame);
    painter.hatch(seen, SIGHT.fill, SIGHT.stripe);
    painter.stroke(seen, SIGHT.pen);
    painter.stroke(this.#conesAt(frame, painter.camera.scale), CONE.pen);
  }

  /**
   * @param {Painter} painter
   * @param {number} frame
   */
  paintGuards(painter, frame) {
    for (let patrol = 0; patrol < this.#cones.length; patrol++) {
      const pose = this.poseOf(patrol, frame);
      painter.disc(pose, 9, GUARD.fill, GUARD.pen);
      painter.arrowhead(pose, pose.heading, 5.5, PAPER);
    }
  }

  /**
   * What each would see if nothing were in the way.
   * @param {number} frame
   * @param {number} scale
   */
  #conesAt(frame, scale) {
    const path = new Path2D();
    this.#cones.forEach(({ halfAngle, isAllRound, range }, patrol) => {
      if (isAllRound && !range) return;
      const { x, y, heading } = this.poseOf(patrol, frame);
      // A vast circle is far out of view, and its dashes would take long.
      const radius = range ? Math.min(range, 2 ** 20) : CONE_STUB / scale;
      const cone = new Path2D();
      if (!isAllRound) cone.moveTo(x, y);
      cone.arc(x, y, radius, heading - halfAngle, heading + halfAngle);
      cone.closePath();
      path.addPath(cone);
    });
    return path;
  }
}
