import type { Point } from "../api/messages";
import { amount, clamp, html, roundDownToNice } from "../kit";
import type { Level } from "../level/level";
import { iconButton } from "../ui/controls";
import { Camera } from "./camera";
import { attachGestures, type Drag, type Touchable } from "./gestures";
import { DIRECTIONS } from "./keyboard";
import { paintLevel } from "./level_picture";
import { Painter } from "./painter";
import { readPalette } from "./palette";

/** What is shown on the level, and what the pointer does there. Places are in the plane. */
export interface Scene {
  /** On the floor, below the barriers. */
  paintUnder?(painter: Painter): void;
  paintOver?(painter: Painter): void;
  grab?(place: Point): Drag | undefined;
  tap?(place: Point): void;
  hover?(place: Point | undefined): void;
  cursorAt?(place: Point): string | undefined;
  describe?(place: Point): string | undefined;
}

const KEY_PAN = 80;
const POINTER_REACH = 10;

/** The map. It pans and zooms, and paints the level only when that has changed or moved. */
export class Stage implements Touchable {
  readonly camera = new Camera();
  readonly element: HTMLElement;
  /** For what a scene shows in front of the map. */
  readonly overlay = html("div", { class: "overlay" });
  readonly #canvases = { under: html("canvas"), level: html("canvas"), over: html("canvas") };
  readonly #surface = html(
    "div",
    { class: "surface", tabindex: 0, role: "application", "aria-label": "Map" },
    ...Object.values(this.#canvases),
  );
  readonly #scaleBar = html("div", { class: "scale-bar" });
  readonly #reading = html("div", { class: "reading" });
  #colours = readPalette();
  #level?: Level;
  #scene: Scene = {};
  #levelPaintedAtRatio?: number;
  #isWaiting = false;

  constructor() {
    const zoom = html(
      "div",
      { class: "zoom" },
      iconButton("minus", "Zoom out", () => this.#zoomBy(1 / 1.5)),
      iconButton("plus", "Zoom in", () => this.#zoomBy(1.5)),
      iconButton("fit", "Show the whole level", () => this.showAll()),
    );
    const footer = html("div", { class: "stage-footer" }, this.#scaleBar, this.#reading, zoom);
    this.element = html("div", { class: "stage" }, this.#surface, this.overlay, footer);
    attachGestures(this.#surface, this);
    new ResizeObserver(() => this.#resize()).observe(this.#surface);
  }

  /** How near the pointer must be to a thing, in the level's units. */
  get reach(): number {
    return POINTER_REACH / this.camera.scale;
  }

  showLevel(level: Level): void {
    this.#level = level;
    this.repaintLevel();
  }

  showScene(scene: Scene): void {
    this.#scene = scene;
    this.#surface.style.cursor = "";
    this.repaint();
  }

  showAll(): void {
    if (this.#level) this.camera.frame(this.#level.bounds, this.#level.yDown);
    this.repaintLevel();
  }

  /** Pans just enough that a place is not at the very edge, or beyond it. */
  keepInView(place: Point): void {
    const { width, height } = this.camera;
    const from = this.camera.toScreen(place);
    const { min, max } = this.#level?.bounds ?? { min: place, max: place };
    const inset = (span: number, room: number) => (span * this.camera.scale > room ? room / 4 : 0);
    const across = inset(max.x - min.x, width);
    const down = inset(max.y - min.y, height);
    const to = { x: clamp(from.x, across, width - across), y: clamp(from.y, down, height - down) };
    if (to.x !== from.x || to.y !== from.y) this.moveCamera(from, to);
  }

  focus(): void {
    this.#surface.focus({ preventScroll: true });
  }

  recolour(): void {
    this.#colours = readPalette();
    this.repaintLevel();
  }

  repaintLevel(): void {
    this.#levelPaintedAtRatio = undefined;
    this.repaint();
  }

  repaint(): void {
    if (this.#isWaiting) return;
    this.#isWaiting = true;
    requestAnimationFrame(() => {
      this.#isWaiting = false;
      this.#paint();
    });
  }

  /** Whether the key was the camera's. */
  press({ key, code, shiftKey }: KeyboardEvent): boolean {
    const way = shiftKey && DIRECTIONS[code];
    if (way) this.moveCamera({ x: way.x * KEY_PAN, y: way.y * KEY_PAN }, { x: 0, y: 0 });
    else if (key === "+" || key === "=") this.#zoomBy(1.5);
    else if (key === "-") this.#zoomBy(1 / 1.5);
    else if (key === "0") this.showAll();
    else return false;
    return true;
  }

  grab(pixel: Point): Drag | undefined {
    const drag = this.#scene.grab?.(this.camera.fromScreen(pixel));
    return (
      drag && {
        move: (to) => drag.move(this.camera.fromScreen(to)),
        drop: (to) => drag.drop?.(this.camera.fromScreen(to)),
        cancel: () => drag.cancel?.(),
      }
    );
  }

  tap(pixel: Point): void {
    this.#scene.tap?.(this.camera.fromScreen(pixel));
    this.hover(pixel);
  }

  hover(pixel: Point | undefined): void {
    const place = pixel && this.camera.fromScreen(pixel);
    this.#scene.hover?.(place);
    this.#surface.style.cursor = (place && this.#scene.cursorAt?.(place)) ?? "";
    const decimals = clamp(Math.ceil(Math.log10(this.camera.scale)), 0, 12);
    this.#reading.replaceChildren(
      html("strong", {}, place && this.#scene.describe?.(place)),
      html("span", {}, place && `${place.x.toFixed(decimals)}, ${place.y.toFixed(decimals)}`),
    );
  }

  moveCamera(from: Point, to: Point, factor = 1): void {
    this.camera.move(from, to, factor);
    this.repaintLevel();
  }

  #zoomBy(factor: number): void {
    this.moveCamera(this.camera.middle, this.camera.middle, factor);
  }

  #resize(): void {
    const { clientWidth, clientHeight } = this.#surface;
    if (clientWidth === 0 || clientHeight === 0) return;
    this.camera.resize(clientWidth, clientHeight);
    this.#levelPaintedAtRatio = undefined;
    this.#paint();
  }

  #paint(): void {
    if (!this.#level) return;
    const painterOf = (canvas: HTMLCanvasElement) =>
      new Painter(canvas, this.camera, this.#colours);
    if (this.#levelPaintedAtRatio !== devicePixelRatio) {
      this.#levelPaintedAtRatio = devicePixelRatio;
      paintLevel(painterOf(this.#canvases.level), this.#level);
      this.#surface.classList.add("floored");
      const length = roundDownToNice(130 / this.camera.scale);
      this.#scaleBar.textContent = `${amount(length)} ${this.#level.units}`;
      this.#scaleBar.style.width = `${length * this.camera.scale}px`;
    }
    const [under, over] = [this.#canvases.under, this.#canvases.over].map(painterOf);
    this.#scene.paintUnder?.(under);
    this.#scene.paintOver?.(over);
  }
}
