import { html } from "./dom.js";
import { readNumbers } from "./embedded.js";

/** @import {Painter} from "./painter.js" */
/** @import {Plane} from "./plane.js" */
/** @import {Point, RasterData} from "./types.js" */

const CODE_OF_NOTHING = 0;
const CODE_OF_INFINITY = 1;
const CODE_OF_ZERO = 2;

/** A number for each block of cells, from raster.cc. */
export class Raster {
  /** @param {RasterData} data */
  static async read(data) {
    return new Raster(data, await readNumbers(data.codes));
  }

  /**
   * @param {RasterData} data
   * @param {Int32Array} codes
   */
  constructor(data, codes) {
    this.data = data;
    this.codes = codes;
    let last = CODE_OF_ZERO;
    for (let i = 0; i < codes.length; i++) if (codes[i] > last) last = codes[i];
    this.lastCode = last;
    /** The largest finite value. */
    this.largest = this.decode(last);
  }

  /**
   * Not a number where the map says nothing.
   * @param {number} code
   */
  decode(code) {
    if (code === CODE_OF_NOTHING) return Number.NaN;
    return code === CODE_OF_INFINITY ? Infinity : (code - CODE_OF_ZERO) * this.data.quantum;
  }

  /** @param {Point} place In the plane. */
  valueAt({ x, y }) {
    const { corner, blockSize, width, height } = this.data;
    const column = Math.floor((x - corner.x) / blockSize);
    const row = Math.floor((y - corner.y) / blockSize);
    if (column < 0 || row < 0 || column >= width || row >= height) return Number.NaN;
    return this.decode(this.codes[row * width + column]);
  }
}

/** A raster in colour. */
export class HeatLayer {
  #image;
  #corner;
  #blockSize;

  /**
   * @param {Raster} raster
   * @param {Plane} plane
   * @param {(value: number) => number} colourOf As 0xRRGGBB.
   */
  constructor(raster, plane, colourOf) {
    const { corner, blockSize, width, height } = raster.data;
    this.#corner = plane.toLattice(corner);
    this.#blockSize = blockSize / plane.spacing;

    const palette = new Uint32Array(raster.lastCode + 1);
    const paletteBytes = new DataView(palette.buffer);
    for (let code = CODE_OF_INFINITY; code < palette.length; code++) {
      paletteBytes.setUint32(4 * code, (colourOf(raster.decode(code)) << 8) | 0xff);
    }
    const picture = new ImageData(width, height);
    const pixels = new Uint32Array(picture.data.buffer);
    const { codes } = raster;
    for (let i = 0; i < pixels.length; i++) pixels[i] = palette[codes[i]];
    this.#image = html("canvas", { width, height });
    this.#image.getContext("2d")?.putImageData(picture, 0, 0);
  }

  /** @param {Painter} painter Its floor must be painted. */
  paint(painter) {
    painter.tint(this.#image, this.#corner, this.#blockSize);
  }
}
