import type { SearchMap } from "../api/messages";
import { colourAlong } from "../kit";
import type { Painter } from "../stage/painter";
import { Raster, rgba } from "../stage/raster";

const FOG_OPACITY = 0.25;

/** Where the seekers believe the thief to be, over what they have not seen. */
export class BeliefPicture {
  #map?: SearchMap;
  #raster?: Raster;

  paint(painter: Painter, map: SearchMap): void {
    if (map !== this.#map) [this.#map, this.#raster] = [map, rasterOf(map, painter)];
    this.#raster?.paint(painter, true);
  }
}

function rasterOf(map: SearchMap, { colours }: Painter): Raster {
  const stops = [colours.route, colours.belief].map((hex) => Number.parseInt(hex.slice(1), 16));
  const chances = map.beliefs[0]?.probabilities ?? [];
  // A belief that has spread everywhere should look thin.
  const leastPeak = 5 / (map.width * map.height);
  const peak = chances.reduce((most, chance) => Math.max(most, chance), leastPeak);
  const cells = { corner: map.origin, size: map.cellSize, columns: map.width, rows: map.height };
  return new Raster(cells, (i) => {
    // The root keeps a faint chance in sight.
    const strength = 0.72 * Math.sqrt((chances[i] ?? 0) / peak);
    const opacity = strength + (map.unknown[i] ? FOG_OPACITY * (1 - strength) : 0);
    return rgba(colourAlong(stops, opacity > 0 ? strength / opacity : 1), opacity);
  });
}
