import { amount, clamp } from "./numbers.js";

/** @import {FramesData} from "./types.js" */

/** The steps that the page has, as frames.h picks them. */
export class Frames {
  /** @param {FramesData} data */
  constructor({ steps, stride, stepSeconds }) {
    this.steps = steps;
    this.stride = stride;
    this.stepSeconds = stepSeconds;
    this.count = Math.ceil((steps - 1) / stride) + 1;
    this.duration = (steps - 1) * stepSeconds;
    this.times = Array.from({ length: this.count }, (_, frame) => this.stepOf(frame) * stepSeconds);
  }

  /** @param {number} frame */
  stepOf(frame) {
    return Math.min(frame * this.stride, this.steps - 1);
  }

  /** @param {number} frame */
  nameOf(frame) {
    return `step ${amount(this.stepOf(frame))}`;
  }

  /**
   * The first that shows a step or a later one; infinite past the end.
   * @param {number} step
   */
  frameFrom(step) {
    return step < this.steps ? Math.ceil(step / this.stride) : Infinity;
  }

  /** @param {number} time */
  frameNear(time) {
    if (time >= this.duration - this.stepSeconds / 2) return this.count - 1;
    return clamp(Math.round(time / this.stepSeconds / this.stride), 0, this.count - 1);
  }
}

/** The moment that everything on a page shows. */
export class Clock {
  /** @type {(() => void)[]} */
  #watchers = [];
  #request = 0;
  frame = 0;
  isPlaying = false;
  /** Seconds of the scenario in each of the reader's. */
  rate = 1;

  /** @param {Frames} frames */
  constructor(frames) {
    this.frames = frames;
  }

  get time() {
    return this.frames.times[this.frame];
  }

  /** @param {() => void} watcher Called now, and on each change. */
  watch(watcher) {
    this.#watchers.push(watcher);
    watcher();
  }

  /**
   * Stops there.
   * @param {number} frame
   */
  seek(frame) {
    cancelAnimationFrame(this.#request);
    this.#set(clamp(frame, 0, this.frames.count - 1), false);
  }

  /** @param {number} time */
  seekTime(time) {
    this.seek(this.frames.frameNear(time));
  }

  /** Plays or pauses. From the end, it plays again from the start. */
  toggle() {
    if (this.isPlaying) return this.seek(this.frame);
    const last = this.frames.count - 1;
    this.#set(this.frame === last ? 0 : this.frame, true);
    let time = this.time;
    let before = performance.now();
    const advance = () => {
      const now = performance.now();
      // A tab that was hidden carries on where it was.
      time += (Math.min(now - before, 250) / 1000) * this.rate;
      before = now;
      const frame = this.frames.frameNear(time);
      this.#set(frame, frame < last);
      if (this.isPlaying) this.#request = requestAnimationFrame(advance);
    };
    this.#request = requestAnimationFrame(advance);
  }

  /**
   * @param {number} frame
   * @param {boolean} isPlaying
   */
  #set(frame, isPlaying) {
    if (frame === this.frame && isPlaying === this.isPlaying) return;
    this.frame = frame;
    this.isPlaying = isPlaying;
    for (const watcher of this.#watchers) watcher();
  }
}
