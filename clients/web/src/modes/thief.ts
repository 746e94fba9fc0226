import type { Point, SeekerState } from "../api/messages";
import { html } from "../kit";
import { ahead } from "../level/geometry";
import { coneSliders, countSlider, speedSlider } from "../play/sliders";
import {
  bodySize,
  paintBody,
  paintPlan,
  paintRipple,
  paintSight,
  paintTrail,
  paintWatcher,
} from "../stage/figures";
import type { Painter } from "../stage/painter";
import { faded } from "../stage/palette";
import {
  bind,
  button,
  choice,
  introduction,
  legend,
  primary,
  type Refreshable,
  section,
  setText,
  toggle,
} from "../ui/controls";
import { Figures, Meter } from "../ui/readouts";
import { BeliefPicture } from "./belief_picture";
import { Game } from "./game";
import type { Workbench } from "./mode";
import { JEWELS, type Seeker, ThiefRound } from "./thief_round";

const NOISE_SECONDS = 1.4;
const TACTICS = [
  { value: "TACTIC_SWEEP", name: "Sweep" },
  { value: "TACTIC_HIGHEST_CELL", name: "Highest cell" },
  { value: "TACTIC_LAST_KNOWN", name: "Last known" },
];
const STATES: Record<SeekerState, string> = {
  SEEKER_STATE_EXPLORING: "Exploring",
  SEEKER_STATE_TRACKING: "Tracking",
  SEEKER_STATE_PURSUING: "Pursuing",
  SEEKER_STATE_INVALID: "Stuck",
};

export class ThiefMode extends Game<ThiefRound> {
  readonly panel: HTMLElement;
  readonly keys = {
    "Click or WASD": "Walk",
    C: "Crouch",
    N: "Throw a noise to the pointer",
    E: "Door",
    R: "Start again",
  };
  readonly #figures = new Figures("Jewels", "Time", "Noticed");
  readonly #roster = html("div", { id: "seekers" });
  readonly #belief = new BeliefPicture();
  readonly #crouching: Refreshable;
  #rows: { state: HTMLElement; meter: Meter }[] = [];
  #pointer?: Point;

  constructor(bench: Workbench) {
    super(bench);
    const { level } = bench;
    const settings = bench.settings.thief;
    const restart = () => this.restart();
    this.#crouching = toggle("Crouch", bind(settings, "crouches"), "C");
    this.panel = html(
      "div",
      {},
      introduction(
        "Be the thief",
        "A noise has drawn the seekers off. Take the jewels, but each makes another.",
      ),
      this.#figures.element,
      section(
        "How aware each seeker is",
        this.#roster,
        legend({ belief: "Where they believe you are", hider: "You" }),
      ),
      section(
        "The seekers",
        choice("Tactic", bind(settings, "tactic"), TACTICS),
        countSlider("How many", bind(settings, "seekers", restart), 6),
        speedSlider("Their speed", bind(settings, "seekerSpeed"), level),
        ...coneSliders(settings, level),
        toggle("Know the map", bind(settings, "knowsMap", restart)),
        toggle("Notice gradually", bind(settings, "noticesGradually")),
      ),
      section("The thief", speedSlider("Speed", bind(settings, "speed"), level), this.#crouching),
      this.transport,
      this.doors.element,
    );
  }

  protected deal(): Promise<ThiefRound> {
    return ThiefRound.deal(this.bench);
  }

  protected showScore({ seekers, jewels, time, isOver, isCaught }: ThiefRound): void {
    const taken = JEWELS - jewels.length;
    const awareness = Math.round(100 * Math.max(...seekers.map((seeker) => seeker.awareness)));
    this.#figures.show(`${taken}/${JEWELS}`, `${Math.floor(time)} s`, `${awareness}%`);
    if (this.#rows.length !== seekers.length) this.#list(seekers);
    for (const [i, { state, meter }] of this.#rows.entries()) {
      setText(state, STATES[seekers[i].state]);
      state.className = STATES[seekers[i].state].toLowerCase();
      meter.show(seekers[i].awareness);
    }
    if (!isOver) return;
    const verdict = html(
      "div",
      { class: "verdict", role: "status" },
      html("h2", {}, isCaught ? "Caught" : "A clean getaway"),
      html("p", {}, `You took ${taken} of ${JEWELS} jewels in ${time.toFixed(1)} s.`),
      primary(button("Play again", () => this.restart(), "again")),
    );
    this.bench.stage.overlay.replaceChildren(verdict);
  }

  hover(place: Point | undefined): void {
    this.#pointer = place;
  }

  press(event: KeyboardEvent): boolean {
    const settings = this.bench.settings.thief;
    if (event.repeat) return false;
    if (event.key === "c") settings.crouches = !settings.crouches;
    else if (event.key === "n") this.round?.makeNoise(this.#pointer ?? this.round.player.position);
    else return super.press(event);
    this.#crouching.refresh();
    return true;
  }

  paintUnder(painter: Painter): void {
    const { round } = this;
    if (!round?.view) return;
    if (round.map && this.bench.settings.thief.knowsMap) this.#belief.paint(painter, round.map);
    paintSight(painter, round.view, round.observers);
    paintTrail(painter, round.player.trail, painter.colours.hider);
    for (const { plan } of round.seekers) paintPlan(painter, plan, painter.colours.guard);
  }

  paintOver(painter: Painter): void {
    const { round, bench } = this;
    if (!round) return;
    // Seekers without the map take what they have not seen to be open, even inside the walls.
    if (round.map && !bench.settings.thief.knowsMap) this.#belief.paint(painter, round.map);
    const { belief, hider } = painter.colours;
    const size = bodySize(painter, bench.level.radius);
    for (const { position, radius, time } of round.noises) {
      const age = (round.time - time) / NOISE_SECONDS;
      paintRipple(painter, position, radius * painter.camera.scale, age, belief);
    }
    for (const jewel of round.jewels) paintJewel(painter, jewel, size + 2);
    for (const seeker of round.seekers) paintSeeker(painter, seeker, size + 2.5);
    const { position } = round.player;
    round.player.paintWay(painter, hider);
    paintBody(painter, position, size + (bench.settings.thief.crouches ? -1 : 1.5), hider);
    painter.label(position, "You", hider, size + 17);
  }

  #list(seekers: Seeker[]): void {
    this.#rows = seekers.map((_, i) => ({
      state: html("span"),
      meter: new Meter(`Awareness of seeker ${i + 1}`),
    }));
    const rows = this.#rows.map(({ state, meter }) => html("div", {}, state, meter.element));
    this.#roster.replaceChildren(...rows);
  }
}

function paintJewel(painter: Painter, place: Point, size: number): void {
  const { glass, paper } = painter.colours;
  const corner = (heading: number) => ahead(place, heading, size / painter.camera.scale);
  const outline = painter.path([[0, 90, 180, 270, 360].map(corner)]);
  painter.fill(painter.circle(place, 3 * size), painter.glow(place, 3 * size, glass, [0.4, 0]));
  painter.stroke(outline, paper, 3);
  painter.fill(outline, glass);
  painter.fill(painter.path([[place, corner(90), corner(180)]]), faded("#ffffff", 0.7));
}

function paintSeeker(painter: Painter, seeker: Seeker, size: number): void {
  const { guard, alarm } = painter.colours;
  const { position, awareness, state } = seeker;
  const isPursuing = state === "SEEKER_STATE_PURSUING";
  paintWatcher(painter, seeker, size, isPursuing ? alarm : guard);
  if (awareness > 0) {
    const top = -Math.PI / 2;
    painter.stroke(painter.circle(position, size + 6), faded(alarm, 0.25), 3);
    painter.stroke(painter.arc(position, size + 6, top, top + 2 * Math.PI * awareness), alarm, 3);
  }
  if (isPursuing) painter.label(position, "!", alarm, size + 20);
  else if (state === "SEEKER_STATE_TRACKING") painter.label(position, "?", guard, size + 20);
}
