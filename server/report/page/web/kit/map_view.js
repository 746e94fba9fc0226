import { Camera } from "./camera.js";
import { html, iconButton } from "./dom.js";
import { attachGestures } from "./gestures.js";
import { roundDownToNice } from "./numbers.js";
import { Painter } from "./painter.js";

/** @import {Plane} from "./plane.js" */
/** @import {Box, Point} from "./types.js" */

/**
 * One of a stack of canvases, so that what seldom changes is seldom painted.
 * @typedef {object} Sheet
 * @property {(painter: Painter) => void} paint
 * @property {boolean} [isSlow] While the camera moves, its last picture is stretched instead.
 */

const FLIGHT_MS = 320;
const SETTLE_MS = 120;

/** A map that zooms and pans, with a scale and a reading of what is under the pointer. */
export class MapView {
  #plane;
  #describe;
  #camera;
  /** @type {Map<Sheet, {canvas: HTMLCanvasElement, paintedWith?: Camera, isStale: boolean}>} */
  #sheets = new Map();
  #surface = html("div", {
    class: "surface",
    tabindex: 0,
    role: "application",
    "aria-label": "Map. The arrow keys pan it, plus and minus zoom, and zero shows all of it.",
  });
  #reading = html("div", { class: "reading", hidden: "" });
  #scaleBar = html("div", { class: "scale-bar" });
  /** @type {Point | undefined} */
  #pointer;
  /** @type {{from: Camera, to: Camera, began: number} | undefined} */
  #flight;
  #movedAt = -Infinity;
  #isWaiting = false;
  /** For a few words under the map. */
  caption = html("div", { class: "map-caption" });

  /**
   * @param {Plane} plane
   * @param {Sheet[]} sheets From the bottom up.
   * @param {(place: Point) => string} describe What is at a place in the plane, if anything.
   */
  constructor(plane, sheets, describe) {
    this.#plane = plane;
    this.#describe = describe;
    const bounds = plane.latticeBounds;
    this.#camera = new Camera({ bounds, yDown: plane.yDown, width: 0, height: 0 });
    for (const sheet of sheets) {
      this.#sheets.set(sheet, { canvas: this.#surface.appendChild(html("canvas")), isStale: true });
    }
    const buttons = html(
      "div",
      { class: "zoom" },
      iconButton("Zoom in", "M7 2h2v5h5v2H9v5H7V9H2V7h5z", () => this.zoomBy(2)),
      iconButton("Zoom out", "M2 7h12v2H2z", () => this.zoomBy(0.5)),
      iconButton(
        "Show the whole level",
        "M2 2h5v2H4v3H2zM9 2h5v5h-2V4H9zM2 9h2v3h3v2H2zM12 9h2v5H9v-2h3z",
        () => this.showAll(),
      ),
    );
    const footer = html("div", { class: "map-footer" }, this.#scaleBar, this.caption, buttons);
    this.element = html("div", { class: "map" }, this.#surface, footer, this.#reading);
    const shape = (bounds.max.x - bounds.min.x) / (bounds.max.y - bounds.min.y);
    this.element.style.setProperty("--shape", `${shape}`);
    attachGestures(this.#surface, this);
    new ResizeObserver(() => this.#resize()).observe(this.#surface);
  }

  /** @param {Sheet[]} sheets */
  repaint(...sheets) {
    for (const [sheet, state] of this.#sheets) state.isStale ||= sheets.includes(sheet);
    this.#askForFrame();
  }

  /**
   * @param {Point} from
   * @param {Point} to
   */
  move(from, to, factor = 1) {
    this.#flight = undefined;
    this.#camera = this.#camera.moved(from, to, factor);
    this.#movedAt = performance.now();
    this.#askForFrame();
  }

  /**
   * @param {number} factor
   * @param {Point} [pixel] What stays where it is; the middle unless given.
   */
  zoomBy(factor, pixel) {
    const from = this.#flight?.to ?? this.#camera;
    const still = pixel ?? from.toScreen(from.centre);
    this.#flyTo(from.moved(still, still, factor));
  }

  /** @param {Box} box On the lattice. */
  show(box) {
    this.#flyTo(this.#camera.framing(box));
  }

  showAll() {
    this.show(this.#plane.latticeBounds);
  }

  /** @param {Point | undefined} pixel */
  point(pixel) {
    this.#pointer = pixel;
    this.#updateReading();
  }

  /** @param {Camera} to */
  #flyTo(to) {
    const isCalm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    this.#flight = { from: this.#camera, to, began: isCalm ? -Infinity : performance.now() };
    this.#askForFrame();
  }

  #resize() {
    const { stage, centre, zoom } = this.#flight?.to ?? this.#camera;
    const { clientWidth: width, clientHeight: height } = this.#surface;
    this.#camera = new Camera({ ...stage, width, height }, centre, zoom);
    this.#flight = undefined;
    this.#movedAt = -Infinity;
    this.#draw();
  }

  #askForFrame() {
    if (this.#isWaiting) return;
    this.#isWaiting = true;
    this.element.ariaBusy = "true";
    requestAnimationFrame(() => {
      this.#isWaiting = false;
      this.#draw();
    });
  }

  #fly() {
    if (!this.#flight) return;
    const { from, to, began } = this.#flight;
    this.#movedAt = performance.now();
    const share = Math.min((this.#movedAt - began) / FLIGHT_MS, 1);
    this.#camera = from.towards(to, 1 - (1 - share) ** 3);
    if (share === 1) this.#flight = undefined;
  }

  #draw() {
    this.#fly();
    const camera = this.#camera;
    if (camera.stage.width === 0) return;
    const isMoving = performance.now() - this.#movedAt < SETTLE_MS;
    for (const [sheet, state] of this.#sheets) {
      const { canvas, paintedWith } = state;
      if (paintedWith === camera && !state.isStale) continue;
      if (sheet.isSlow && isMoving && paintedWith) {
        const { x, y } = camera.toScreen(paintedWith.fromScreen({ x: 0, y: 0 }));
        const stretch = camera.scale / paintedWith.scale;
        canvas.style.transform = `translate(${x}px, ${y}px) scale(${stretch})`;
        continue;
      }
      canvas.style.transform = "";
      sheet.paint(new Painter(canvas, camera));
      state.paintedWith = camera;
      state.isStale = false;
    }
    this.#surface.classList.toggle("zoomed", camera.zoom > 1);
    this.#updateScaleBar();
    this.#updateReading();
    if (isMoving) this.#askForFrame();
    this.element.ariaBusy = `${this.#isWaiting}`;
  }

  #updateScaleBar() {
    const pixelsInUnit = this.#camera.scale / this.#plane.spacing;
    const length = roundDownToNice(140 / pixelsInUnit);
    const text = this.#plane.length(length);
    if (this.#scaleBar.textContent !== text) this.#scaleBar.textContent = text;
    this.#scaleBar.style.width = `${length * pixelsInUnit}px`;
  }

  #updateReading() {
    const reading = this.#reading;
    reading.hidden = !this.#pointer;
    if (!this.#pointer) return;
    const place = this.#plane.fromLattice(this.#camera.fromScreen(this.#pointer));
    reading.replaceChildren(
      html("strong", {}, this.#describe(place)),
      html("span", {}, this.#plane.place(place)),
    );
    const { x, y } = this.#pointer;
    const left = Math.min(x + 14, this.#camera.stage.width - reading.offsetWidth - 4);
    const top = y < reading.offsetHeight + 16 ? y + 22 : y - reading.offsetHeight - 12;
    reading.style.translate = `${Math.max(left, 0)}px ${top}px`;
  }
}
