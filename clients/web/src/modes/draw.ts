import type { LevelDefinition, Note, Point } from "../api/messages";
import { middleOf } from "../kit";
import { erasureAt } from "../level/edits";
import { inspect } from "../level/importing";
import { Level } from "../level/level";
import { levelFile } from "../level/level_file";
import { paintNotes, paintRoute } from "../stage/figures";
import type { Drag } from "../stage/gestures";
import { DIRECTIONS } from "../stage/keyboard";
import type { Painter } from "../stage/painter";
import { faded } from "../stage/palette";
import { DrawPanel } from "./draw_panel";
import { STUFFS } from "./materials";
import type { Mode, Workbench } from "./mode";
import { Sketch, snapStep } from "./sketch";

export class DrawMode implements Mode {
  readonly panel: HTMLElement;
  readonly keys = {
    "L B O P X": "Tools",
    Arrows: "Move",
    Space: "Place",
    Enter: "End",
    Esc: "Cancel",
    "Ctrl Z": "Undo",
    "Shift drag": "Pan",
  };
  readonly #bench: Workbench;
  readonly #sketch: Sketch;
  readonly #controls: DrawPanel;
  #pointer?: Point;
  #checked?: Level;
  #warnings: Note[] = [];

  constructor(bench: Workbench) {
    this.#bench = bench;
    this.#sketch = new Sketch(bench.settings.drawing);
    this.#controls = new DrawPanel(bench, {
      changedTool: () => this.#abandon(),
      travel: (way) => this.#travel(way),
    });
    this.panel = this.#controls.element;
  }

  // Inspecting stores nothing, so the server keeps only the levels that are played.
  async advance(): Promise<void> {
    const { gateway, level, stage } = this.#bench;
    if (level === this.#checked) return;
    this.#warnings = [];
    const { details, problem } = await inspect(gateway, [levelFile(level)]);
    this.#checked = level;
    this.#warnings = problem ? [{ message: problem }] : (details?.warnings ?? []);
    this.#controls.showWarnings(this.#warnings);
    stage.repaint();
  }

  tap(place: Point): void {
    if (this.#isErasing) this.#commit(this.#erasureAt(place)?.left);
    else if (this.#sketch.add(this.#snapped(place))) this.#finish();
    this.#bench.stage.repaint();
  }

  grab(place: Point): Drag | undefined {
    if (this.#isErasing) return undefined;
    const isWhole = this.#sketch.points.length === 0;
    if (isWhole) this.tap(place);
    return {
      move: () => {},
      drop: (to) => {
        if (this.#sketch.add(this.#snapped(to)) || isWhole) this.#finish();
      },
      cancel: () => this.#abandon(),
    };
  }

  hover(place: Point | undefined): void {
    this.#pointer = place;
    this.#bench.stage.repaint();
  }

  cursorAt(): string {
    return "crosshair";
  }

  command({ key, shiftKey }: KeyboardEvent): boolean {
    const letter = key.toLowerCase();
    if (letter === "z") this.#travel(shiftKey ? "redo" : "undo");
    else if (letter === "y") this.#travel("redo");
    else if (letter === "s") this.#controls.save();
    else return false;
    return true;
  }

  press({ key, code }: KeyboardEvent): boolean {
    const way = DIRECTIONS[code];
    if (way) this.#nudge(way);
    else if (key === " " && this.#pointer) this.tap(this.#pointer);
    else if (key === "Enter") this.#finish();
    else if (key === "Escape") this.#abandon();
    else return this.#controls.pickTool(key);
    return true;
  }

  paintOver(painter: Painter): void {
    const { colours } = painter;
    const { tool, stuff } = this.#bench.settings.drawing;
    for (const [name, route] of Object.entries(this.#bench.level.definition.routes)) {
      paintRoute(painter, route.points);
      painter.label(route.points[0], name, colours.route, 18);
    }
    paintNotes(painter, this.#warnings);
    const next = this.#pointer && (tool === "erase" ? this.#pointer : this.#snapped(this.#pointer));
    const tints = { line: STUFFS[stuff].colour, door: "door", patrol: "route" } as const;
    const colour =
      tool === "erase" ? colours.alarm : colours[tints[tool === "box" ? "line" : tool]];
    const doomed = tool === "erase" && next ? this.#erasureAt(next)?.shape : undefined;
    const path = painter.path(doomed?.lines ?? [this.#sketch.outline(next)]);
    if (doomed?.isSolid || tool === "box") painter.fill(path, faded(colour, 0.25));
    painter.stroke(path, colour, 3);
    for (const point of this.#sketch.points) painter.fill(painter.circle(point, 4), colours.ink);
    if (next) painter.stroke(painter.circle(next, 5), colours.ink, 1.5);
  }

  get #isErasing(): boolean {
    return this.#bench.settings.drawing.tool === "erase";
  }

  #snapped(place: Point): Point {
    const { level, stage } = this.#bench;
    return this.#sketch.snapped(place, level, stage.camera, 0.7 * stage.reach);
  }

  #erasureAt(place: Point) {
    return erasureAt(this.#bench.level, place, 0.7 * this.#bench.stage.reach);
  }

  #nudge(way: Point): void {
    const { level, stage } = this.#bench;
    const { camera } = stage;
    const { x, y } = this.#pointer ?? middleOf(level.bounds);
    const step = snapStep(camera);
    const place = { x: x + way.x * step, y: y + way.y * step * camera.ySign };
    stage.keepInView(place);
    stage.hover(camera.toScreen(place));
  }

  #finish(): void {
    this.#commit(this.#sketch.drawnOn(this.#bench.level));
    this.#abandon();
  }

  #abandon(): void {
    this.#sketch.points = [];
    this.#bench.stage.repaint();
  }

  #commit(definition: LevelDefinition | undefined): void {
    if (!definition) return;
    this.#bench.history.push(new Level(this.#bench.level.name, definition));
    this.#showLevel();
  }

  #travel(way: "undo" | "redo"): void {
    if (way === "redo" || !this.#sketch.points.pop()) this.#bench.history[way]();
    this.#showLevel();
  }

  #showLevel(): void {
    this.#bench.showLevel();
    this.#controls.refresh();
  }
}
