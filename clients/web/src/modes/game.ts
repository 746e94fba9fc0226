import type { Point } from "../api/messages";
import { html } from "../kit";
import { Doors } from "../play/doors";
import { Match } from "../play/match";
import type { Player } from "../play/player";
import type { Drag } from "../stage/gestures";
import { bind, button, toggle } from "../ui/controls";
import type { Mode, Workbench } from "./mode";

/** One match, from its first tick to its last. */
export interface Round {
  readonly player: Player;
  readonly bodies: Point[];
  readonly isOver?: boolean;
  advance(match: Match, seconds: number): Promise<void>;
}

/** What the two games share: rounds, pausing, walking and doors. */
export abstract class Game<R extends Round> implements Mode {
  abstract readonly panel: HTMLElement;
  abstract readonly keys: Record<string, string>;
  isPaused = false;
  protected readonly bench: Workbench;
  protected readonly doors: Doors;
  protected round?: R;
  #match: Match;
  readonly #pause = toggle("Pause", bind(this, "isPaused"), "P");
  protected readonly transport = html(
    "div",
    { class: "row transport" },
    this.#pause,
    button("Start again", () => this.restart(), "again"),
  );

  constructor(bench: Workbench) {
    this.bench = bench;
    this.doors = new Doors(bench, () => this.round?.bodies ?? []);
    this.#match = new Match(bench.gateway, bench.level);
  }

  protected abstract deal(): Promise<R>;
  protected abstract showScore(round: R): void;
  /** The visitor has taken the controls. */
  protected steered(): void {}

  restart(): void {
    this.#match.close();
    this.#match = new Match(this.bench.gateway, this.bench.level);
    this.round = undefined;
    this.isPaused = false;
    this.#pause.refresh();
    this.bench.stage.overlay.replaceChildren();
  }

  async advance(seconds: number): Promise<void> {
    if (this.isPaused || this.round?.isOver || document.querySelector("dialog[open]")) return;
    const match = this.#match;
    const round = this.round ?? (await this.deal());
    if (this.bench.keyboard.direction) this.steered();
    // A match that has been closed refuses the tick, so a late round is never kept.
    await round.advance(match, seconds);
    if (match !== this.#match) return;
    this.round = round;
    this.showScore(round);
    this.bench.stage.repaint();
  }

  tap(place: Point): void {
    if (this.doors.tap(place)) return;
    this.steered();
    this.round?.player.walkTo(place);
  }

  grab(place: Point): Drag | undefined {
    const drag = this.round?.player.grab(place);
    if (drag) this.steered();
    return drag;
  }

  cursorAt(place: Point): string {
    return this.doors.keyAt(place) ? "pointer" : "crosshair";
  }

  describe(place: Point): string | undefined {
    return this.doors.describe(place);
  }

  press({ key, repeat }: KeyboardEvent): boolean {
    if (repeat) return false;
    if (key === "r") this.restart();
    else if (key === "p") this.isPaused = !this.isPaused;
    else if (key === "e" && this.round) this.doors.swingNearest(this.round.player.position);
    else return false;
    this.#pause.refresh();
    return true;
  }

  close(): void {
    this.#match.close();
  }
}
