import { readNumbers } from "../kit/embedded.js";

/** @import {Point} from "../kit/types.js" */
/** @import {TraceData} from "./types.js" */

const NOWHERE = -(2 ** 21);

/**
 * How many of the first `count` indices pass a test, which they do up to some point.
 * @param {number} count
 * @param {(index: number) => boolean} passes
 */
export function countWhile(count, passes) {
  let low = 0;
  for (let high = count; low < high; ) {
    const middle = (low + high) >> 1;
    if (passes(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Takes a row's numbers in turn, as Row in match_page.cc added them. */
export class RowReader {
  #numbers;
  #at;

  /**
   * @param {Int32Array} numbers
   * @param {number} at
   */
  constructor(numbers, at) {
    this.#numbers = numbers;
    this.#at = at;
  }

  number() {
    return this.#numbers[this.#at++];
  }

  flag() {
    return this.number() === 1;
  }

  /** @returns {Point} */
  point() {
    return { x: this.number(), y: this.number() };
  }

  place() {
    const point = this.point();
    return point.x === NOWHERE ? undefined : point;
  }

  disc() {
    const centre = this.place();
    const radius = this.number();
    return centre && { centre, radius };
  }
}

/**
 * One thing through the frames. Each row holds for a span of them.
 * @template Row
 */
export class Trace {
  #spans;
  #rows;
  #parse;

  /**
   * @template Row
   * @param {TraceData} data
   * @param {(reader: RowReader) => Row} parse
   */
  static async read(data, parse) {
    const none = new Int32Array();
    const [spans, rows] = data
      ? await Promise.all([readNumbers(data.spans), readNumbers(data.rows)])
      : [none, none];
    return new Trace(spans, rows, parse);
  }

  /**
   * @param {Int32Array} spans
   * @param {Int32Array} rows
   * @param {(reader: RowReader) => Row} parse
   */
  constructor(spans, rows, parse) {
    this.#spans = spans;
    this.#rows = rows;
    this.#parse = parse;
    this.size = spans.length / 2;
  }

  /** @param {number} frame */
  at(frame) {
    const row = countWhile(this.size, (each) => this.#spans[2 * each] <= frame) - 1;
    return row >= 0 && frame < this.#spans[2 * row + 1] ? this.#row(row) : undefined;
  }

  /** @param {(row: Row, from: number, until: number) => void} visit */
  each(visit) {
    for (let row = 0; row < this.size; row++) {
      visit(this.#row(row), this.#spans[2 * row], this.#spans[2 * row + 1]);
    }
  }

  /** @param {number} row */
  #row(row) {
    return this.#parse(new RowReader(this.#rows, (row * this.#rows.length) / this.size));
  }
}
