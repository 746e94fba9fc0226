// Findings on the map: a number on each of the best, and a frame round the one that is chosen.

import { INK, PAPER } from "../kit/painter.js";
import { middleOf } from "../kit/plane.js";

/** @import {Painter} from "../kit/painter.js" */
/** @import {PatrolLayer} from "../kit/patrol_layer.js" */
/** @import {Box} from "../kit/types.js" */
/** @import {Highlight, Report} from "./report.js" */

const FRAME_PEN = { colour: INK, width: 2, dash: 7, halo: true };
const MOST_PINS = 12;

/**
 * @param {Box} box
 * @param {number} margin
 */
function widened({ min, max }, margin) {
  return {
    min: { x: min.x - margin, y: min.y - margin },
    max: { x: max.x + margin, y: max.y + margin },
  };
}

/**
 * On the lattice, with enough of its surroundings to tell where it is.
 * @param {Report} report
 * @param {Highlight} highlight
 */
export function surroundingsOf({ plane, data }, { bounds }) {
  const size = Math.max(bounds.max.x - bounds.min.x, bounds.max.y - bounds.min.y);
  const { cellSize, columns, rows } = data.result.grid;
  const cells = Math.max(24, Math.max(columns, rows) / 16);
  return plane.boxToLattice(widened(bounds, Math.max(size / 4, cells * cellSize)));
}

/**
 * @param {Painter} painter
 * @param {Report} report
 * @param {PatrolLayer} patrols
 */
export function paintHighlight(painter, { highlight, plane, clock, data }, patrols) {
  if (!highlight || highlight.path) return;
  const { bounds, place, patrol, time, name } = highlight;
  const margin = data.result.grid.cellSize / 2 / plane.spacing + 5 / painter.camera.scale;
  const { min, max } = widened(plane.boxToLattice(bounds), margin);
  const outline = new Path2D();
  outline.rect(min.x, min.y, max.x - min.x, max.y - min.y);
  const pin = place && plane.toLattice(place);
  if (pin && patrol !== undefined && clock.frame === clock.frames.frameNear(time ?? 0)) {
    const guard = patrols.poseOf(patrol, clock.frame);
    outline.moveTo(pin.x, pin.y);
    outline.lineTo(guard.x, guard.y);
  }
  painter.stroke(outline, FRAME_PEN);
  if (pin) painter.disc(pin, 6, "#ffd23f", { colour: INK, width: 2 });
  const top = { x: (min.x + max.x) / 2, y: plane.yDown ? min.y : max.y };
  painter.label(pin ?? top, name, { fill: INK, colour: PAPER, lift: 20 });
}

/**
 * @param {Painter} painter
 * @param {Report} report
 * @param {Highlight[][]} lists Each in its table's order. The one that goes with the map is pinned.
 */
export function paintPins(painter, { map, plane, highlight }, lists) {
  const list = lists.find(([first]) => map && first?.mapKind === map.kind) ?? [];
  list.slice(0, MOST_PINS).forEach((each, index) => {
    if (each === highlight) return;
    const place = plane.toLattice(each.place ?? middleOf(each.bounds));
    painter.label(place, `${index + 1}`, { fill: INK, colour: PAPER, lift: each.place ? 0 : 16 });
  });
}
