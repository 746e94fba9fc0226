import type { Gateway } from "../api/gateway";
import type { AnalysisResult, Grid, Point } from "../api/messages";
import { colourAlong, cssColour, html, seconds } from "../kit";
import type { Painter } from "../stage/painter";
import { Raster, rgba } from "../stage/raster";

// As in the report.
const NEVER_SEEN = 0x2f6db5;
const STOPS = [0x7a1420, 0xc23b2b, 0xea7b3b, 0xf7ba5c, 0xfdeda0];
// Past this, the map is read at every other cell or fewer.
const LONGEST_SIDE = 4096;

/** How long a hider lasts from each start, under one strategy. */
export class SurvivalMap {
  readonly strategy: string;
  readonly #result: AnalysisResult;
  readonly #raster: Raster;
  readonly #stepsAt: (index: number) => number;

  static async read(gateway: Gateway, id: string, strategy: string, result: AnalysisResult) {
    let whole: { grid: Grid; survival: Uint32Array } | undefined;
    const replies = gateway.stream("AnalysisService/ReadSurvival", { id, strategy });
    for await (const { grid, firstIndex, survival } of replies) {
      whole ??= { grid, survival: new Uint32Array(grid.columns * grid.rows) };
      whole.survival.set(survival, firstIndex);
    }
    return whole && new SurvivalMap(strategy, result, whole.grid, whole.survival);
  }

  private constructor(strategy: string, result: AnalysisResult, grid: Grid, survival: Uint32Array) {
    const stride = Math.ceil(Math.max(grid.columns, grid.rows) / LONGEST_SIDE);
    const columns = Math.ceil(grid.columns / stride);
    const cells = {
      corner: {
        x: (Number(grid.firstColumn) + (grid.shift?.x ?? 0)) * grid.cellSize,
        y: (Number(grid.firstRow) + (grid.shift?.y ?? 0)) * grid.cellSize,
      },
      size: stride * grid.cellSize,
      columns,
      rows: Math.ceil(grid.rows / stride),
    };
    this.strategy = strategy;
    this.#result = result;
    this.#stepsAt = (i) =>
      survival[stride * (Math.floor(i / columns) * grid.columns + (i % columns))];
    this.#raster = new Raster(cells, (i) => {
      const share = this.#stepsAt(i) / result.steps;
      return share > 0 ? rgba(share < 1 ? colourAlong(STOPS, share) : NEVER_SEEN, 0.92) : 0;
    });
  }

  /** Zero where there is no start. */
  stepsFrom(place: Point): number {
    const index = this.#raster.indexAt(place);
    return index === undefined ? 0 : this.#stepsAt(index);
  }

  describe(place: Point): string | undefined {
    const steps = this.stepsFrom(place);
    if (steps === 0) return undefined;
    if (steps >= this.#result.steps) return "Never seen";
    return `First seen at ${seconds(steps * this.#result.stepSeconds)}`;
  }

  paint(painter: Painter): void {
    this.#raster.paint(painter, false);
  }
}

export function survivalLegend({ steps, stepSeconds }: AnalysisResult): HTMLElement {
  const band = (background: string, ...words: string[]) => {
    const strip = html("i");
    strip.style.background = background;
    return html("div", {}, strip, ...words.map((word) => html("span", {}, word)));
  };
  const ramp = `linear-gradient(to right, ${STOPS.map(cssColour).join()})`;
  return html(
    "div",
    { class: "ramp" },
    band(ramp, "Seen at once", seconds((steps - 1) * stepSeconds)),
    band(cssColour(NEVER_SEEN), "Never"),
  );
}
