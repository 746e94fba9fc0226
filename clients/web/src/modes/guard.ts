import type { Point } from "../api/messages";
import { html, percentage } from "../kit";
import { coneSliders, countSlider, speedSlider } from "../play/sliders";
import { STRATEGIES } from "../play/strategies";
import {
  bodySize,
  paintBody,
  paintRipple,
  paintRoute,
  paintSight,
  paintTrail,
  paintWatcher,
} from "../stage/figures";
import { DIRECTIONS } from "../stage/keyboard";
import type { Painter } from "../stage/painter";
import { bind, choice, introduction, legend, section, setText, toggle } from "../ui/controls";
import { Figures } from "../ui/readouts";
import { Game } from "./game";
import { GuardRound } from "./guard_round";
import type { Workbench } from "./mode";

const RIPPLE_SECONDS = 0.9;

export class GuardMode extends Game<GuardRound> {
  readonly panel: HTMLElement;
  readonly keys = { "Click or WASD": "Walk", Mouse: "Look", E: "Door", R: "Start again" };
  patrols = true;
  readonly #figures = new Figures("Hidden now", "Sightings", "Time unseen");
  readonly #about = html("p", { class: "note" });
  readonly #patrolling = toggle(
    "Patrol by itself",
    bind(this, "patrols", () => this.#takeOrders()),
  );

  constructor(bench: Workbench) {
    super(bench);
    const { level } = bench;
    const settings = bench.settings.guard;
    const count = bind(settings, "hiders", () => this.restart());
    const strategy = bind(settings, "strategy", () => this.round?.resetScore());
    this.panel = html(
      "div",
      {},
      introduction("Be the guard", "Click to walk, or use the keys. Can you catch anyone out?"),
      this.#figures.element,
      section(
        "The hiders",
        choice("Strategy", strategy, STRATEGIES),
        this.#about,
        countSlider("How many", count, 64),
        speedSlider("Their speed", bind(settings, "hiderSpeed"), level),
        toggle("Sneak about", bind(settings, "roams")),
        toggle("Crouch", bind(settings, "crouches")),
      ),
      section(
        "The guard",
        this.#patrolling,
        speedSlider("Speed", bind(settings, "speed"), level),
        ...coneSliders(settings, level),
      ),
      this.transport,
      this.doors.element,
      legend({ guard: "Guard", hider: "Hidden", alarm: "Seen" }),
    );
  }

  protected async deal(): Promise<GuardRound> {
    return Object.assign(await GuardRound.deal(this.bench), { patrols: this.patrols });
  }

  protected showScore({ hiders, sightings, unseenShare, awaitsTable }: GuardRound): void {
    const { strategy } = this.bench.settings.guard;
    const about = STRATEGIES.find(({ value }) => value === strategy)?.about ?? "";
    setText(this.#about, awaitsTable ? "Max shadow stands in while its table is built." : about);
    const hidden = hiders.filter(({ isSeen }) => !isSeen).length;
    this.#figures.show(`${hidden}/${hiders.length}`, `${sightings}`, percentage(unseenShare));
  }

  protected steered(): void {
    if (!this.patrols) return;
    this.patrols = false;
    this.#patrolling.refresh();
    this.#takeOrders();
  }

  hover(place: Point | undefined): void {
    if (this.round) this.round.aim = place;
  }

  // A mouse that is left alone must not keep the guard from facing the way that it walks.
  press(event: KeyboardEvent): boolean {
    if (event.code in DIRECTIONS && !event.repeat) this.hover(undefined);
    return super.press(event);
  }

  paintUnder(painter: Painter): void {
    const { round } = this;
    if (!round?.view) return;
    const { patrol } = this.bench.level;
    if (this.patrols && patrol.length > 0) paintRoute(painter, patrol, 0.4);
    paintSight(painter, round.view, [round.guard]);
    for (const { trail } of round.hiders) paintTrail(painter, trail, painter.colours.hider);
  }

  paintOver(painter: Painter): void {
    const { round } = this;
    if (!round) return;
    const { guard, hider, alarm } = painter.colours;
    const size = bodySize(painter, this.bench.level.radius);
    if (!this.patrols) round.player.paintWay(painter, guard);
    for (const { position, isSeen, sinceSpotted } of round.hiders) {
      paintRipple(painter, position, 5 * size, sinceSpotted / RIPPLE_SECONDS, alarm);
      paintBody(painter, position, size, isSeen ? alarm : hider);
      if (isSeen) painter.label(position, "!", alarm, size + 14);
    }
    paintWatcher(painter, round.guard, size + 3.5, guard);
  }

  #takeOrders(): void {
    if (!this.round) return;
    this.round.patrols = this.patrols;
    this.round.player.walkTo(undefined);
  }
}
