import type { Observer, Point, View } from "../api/messages";
import { amount, html } from "../kit";
import { ahead, distance, headingTo, wrapped } from "../level/geometry";
import { Doors } from "../play/doors";
import { startingPlace } from "../play/placing";
import { coneOf, stanceOf } from "../play/settings";
import { coneSliders } from "../play/sliders";
import { viewOf } from "../play/views";
import { bodySize, paintSight, paintWatcher } from "../stage/figures";
import type { Drag } from "../stage/gestures";
import type { Painter } from "../stage/painter";
import { bind, introduction, section, slider, toggle } from "../ui/controls";
import { Figures } from "../ui/readouts";
import { materialLegend } from "./materials";
import type { Mode, Workbench } from "./mode";

const HANDLE_PIXELS = 56;
const KEY_PIXELS_A_SECOND = 240;
const KEY_TURN = 10;

export class SightMode implements Mode {
  readonly panel: HTMLElement;
  readonly keys = { WASD: "Move", "Q E": "Turn" };
  heading = 0;
  readonly #bench: Workbench;
  readonly #doors: Doors;
  readonly #figures = new Figures("Area seen", "Corners");
  readonly #headingSlider = slider(
    "Heading",
    bind(this, "heading", () => this.#lookAgain()),
    { min: -180, max: 180, step: 1, text: (degrees) => `${degrees}°` },
  );
  #position?: Point;
  #shown?: { observer: Observer; view: View };
  #changes = 1;
  #changesShown = 0;

  constructor(bench: Workbench) {
    this.#bench = bench;
    const settings = bench.settings.sight;
    const changed = () => this.#lookAgain();
    this.#doors = new Doors(bench, () => (this.#position ? [this.#position] : []), changed);
    this.panel = html(
      "div",
      {},
      introduction("Exact sight", "Drag the observer, or its handle to turn it. Click a door."),
      this.#figures.element,
      section(
        "The observer",
        ...coneSliders(settings, bench.level, changed),
        this.#headingSlider,
        toggle("Look for someone crouching", bind(settings, "crouches", changed)),
      ),
      this.#doors.element,
      materialLegend(),
    );
  }

  async advance(seconds: number): Promise<void> {
    const { gateway, level, settings, stage, keyboard } = this.#bench;
    this.#position ??= await startingPlace(gateway, level);
    const keys = keyboard.direction;
    if (keys) {
      const { x, y } = stage.camera.toScreen(this.#position);
      const pixels = KEY_PIXELS_A_SECOND * seconds;
      this.#moveTo(stage.camera.fromScreen({ x: x + keys.x * pixels, y: y + keys.y * pixels }));
      stage.keepInView(this.#position);
    }
    const changes = this.#changes;
    if (changes === this.#changesShown) return;

    const cone = coneOf(settings.sight, level);
    const observer = { position: this.#position, heading: this.heading, cone };
    const view = await viewOf(gateway, level, [observer], stanceOf(settings.sight));
    this.#shown = { observer, view };
    this.#changesShown = changes;
    const rings = view.polygons.flatMap(({ outline, holes }) => [outline, ...holes]);
    const corners = rings.reduce((sum, { points }) => sum + points.length, 0);
    this.#figures.show(`${amount(view.area)} ${level.units}²`, amount(corners));
    stage.repaint();
  }

  tap(place: Point): void {
    if (!this.#doors.tap(place)) this.#moveTo(place);
  }

  grab(place: Point): Drag | undefined {
    const position = this.#position;
    if (!position) return undefined;
    const reach = 2 * this.#bench.stage.reach;
    if (distance(place, position) < reach) return { move: (to) => this.#moveTo(to) };
    if (distance(place, this.#handleOf(position, this.heading)) > reach) return undefined;
    return { move: (to) => this.#turnTo(headingTo(position, to)) };
  }

  cursorAt(place: Point): string {
    if (this.grab(place)) return "grab";
    return this.#doors.keyAt(place) ? "pointer" : "crosshair";
  }

  describe(place: Point): string | undefined {
    return this.#doors.describe(place);
  }

  press({ key }: KeyboardEvent): boolean {
    if (key !== "q" && key !== "e") return false;
    const clockwise = KEY_TURN * this.#bench.stage.camera.ySign;
    this.#turnTo(this.heading + (key === "e" ? clockwise : -clockwise));
    return true;
  }

  paintUnder(painter: Painter): void {
    if (this.#shown) paintSight(painter, this.#shown.view, [this.#shown.observer]);
  }

  paintOver(painter: Painter): void {
    if (!this.#shown) return;
    const { observer } = this.#shown;
    const { guard, paper } = painter.colours;
    const handle = this.#handleOf(observer.position, observer.heading);
    painter.stroke(painter.path([[observer.position, handle]]), guard, 1.5);
    painter.fill(painter.circle(handle, 6), paper);
    painter.stroke(painter.circle(handle, 6), guard, 2.5);
    paintWatcher(painter, observer, bodySize(painter, 0) + 4.5, guard);
  }

  #handleOf(position: Point, heading: number): Point {
    return ahead(position, heading, HANDLE_PIXELS / this.#bench.stage.camera.scale);
  }

  #moveTo(place: Point): void {
    if (!this.#bench.level.fits(place, 0)) return;
    this.#position = place;
    this.#lookAgain();
  }

  #turnTo(heading: number): void {
    this.heading = Math.round(wrapped(heading));
    this.#headingSlider.refresh();
    this.#lookAgain();
  }

  #lookAgain(): void {
    this.#changes++;
  }
}
