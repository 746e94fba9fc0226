import type { Point } from "../api/messages";
import { html } from "../kit";
import type { Painter } from "./painter";

export type Cells = { corner: Point; size: number; columns: number; rows: number };

/** A colour for each cell of a grid. */
export class Raster {
  readonly #cells: Cells;
  readonly #image: HTMLCanvasElement;

  /** `colourOf` gives 0xRRGGBBAA for each cell, row by row from the lowest x and y. */
  constructor(cells: Cells, colourOf: (index: number) => number) {
    const { columns: width, rows: height } = cells;
    const picture = new ImageData(width, height);
    const pixels = new DataView(picture.data.buffer);
    for (let i = 0; i < width * height; i++) pixels.setUint32(4 * i, colourOf(i));
    this.#cells = cells;
    this.#image = html("canvas", { width, height });
    this.#image.getContext("2d")?.putImageData(picture, 0, 0);
  }

  indexAt({ x, y }: Point): number | undefined {
    const { corner, size, columns, rows } = this.#cells;
    const column = Math.floor((x - corner.x) / size);
    const row = Math.floor((y - corner.y) / size);
    const isInside = column >= 0 && row >= 0 && column < columns && row < rows;
    return isInside ? row * columns + column : undefined;
  }

  paint(painter: Painter, isSmooth: boolean): void {
    painter.lay(this.#image, this.#cells.corner, this.#cells.size, isSmooth);
  }
}

export function rgba(rgb: number, opacity: number): number {
  return rgb * 256 + Math.round(255 * opacity);
}
