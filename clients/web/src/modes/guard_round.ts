import type { Observer, Point, View } from "../api/messages";
import { clamp } from "../kit";
import { distance, encloses, headingTo, ringsOf, wrapped } from "../level/geometry";
import type { Match } from "../play/match";
import { anyOf, placesInReach, spreadOut, startingPlace } from "../play/placing";
import { Player } from "../play/player";
import { coneOf, stanceOf } from "../play/settings";
import { viewOf } from "../play/views";
import { Walker } from "../play/walker";
import { Warmer } from "../play/warmer";
import type { Round } from "./game";
import type { Workbench } from "./mode";

const PATROL_TURN_RATE = 160;
const STEERED_TURN_RATE = 540;
const ERRAND_SECONDS = 7;
// A hider that flickers at the edge of the light has been spotted only once.
const SIGHTING_SECONDS = 1;

export class Hider extends Walker {
  isSeen = false;
  /** Seconds since its latest sighting began, and since it was last in sight. */
  sinceSpotted = Infinity;
  sinceSeen = Infinity;
  goal?: Point;
  errandEnds = 0;
}

/** The visitor is an observer, and NPCs hide. */
export class GuardRound implements Round {
  readonly player: Player;
  hiders: Hider[] = [];
  guard: Observer;
  view?: View;
  sightings = 0;
  /** Whether max shadow stands in for lookahead. */
  awaitsTable = false;
  /** Whether the guard walks by itself. */
  patrols = true;
  /** Where the visitor points. */
  aim?: Point;
  readonly #bench: Workbench;
  readonly #warmer: Warmer;
  readonly #route: Point[];
  #places: Point[] = [];
  #stop = 0;
  #lastSeconds = 1;
  #hiderSeconds = 0;
  #seenSeconds = 0;

  private constructor(bench: Workbench, position: Point) {
    this.#bench = bench;
    this.#warmer = new Warmer(bench.gateway, bench.level);
    this.#route = bench.level.patrol;
    this.player = new Player(bench, position);
    const heading = headingTo(position, this.#route[1] ?? position);
    this.guard = { position, heading, cone: coneOf(bench.settings.guard, bench.level) };
  }

  static async deal(bench: Workbench): Promise<GuardRound> {
    const { gateway, level, settings } = bench;
    const start = await startingPlace(gateway, level);
    const round = new GuardRound(bench, start);
    const [places, view] = await Promise.all([
      placesInReach(gateway, level, start),
      viewOf(gateway, level, [round.guard], stanceOf(settings.guard)),
    ]);
    const seen = view.polygons.flatMap(ringsOf);
    const hidden = places.filter((place) => !encloses(seen, place));
    // Those that are nearest have the most to do.
    const count = settings.guard.hiders;
    const near = hidden.length > count ? hidden.slice(0, 0.5 * hidden.length + count) : places;
    round.#places = places;
    round.hiders = spreadOut(near, count, [start]).map((place) => new Hider(place));
    return round;
  }

  get bodies(): Point[] {
    return [this.guard, this.player, ...this.hiders].map(({ position }) => position);
  }

  /** Of all the hiders' time. */
  get unseenShare(): number {
    return 1 - this.#seenSeconds / (this.#hiderSeconds || 1);
  }

  resetScore(): void {
    this.sightings = this.#hiderSeconds = this.#seenSeconds = 0;
  }

  // The guard is a tick behind the player's body, so the hiders can be told its next step.
  async advance(match: Match, seconds: number): Promise<void> {
    const { gateway, level, settings } = this.#bench;
    if (this.patrols && !this.player.hasDestination) this.player.walkTo(this.#nextStop());
    this.#setErrands(match.time);
    const next = { position: this.player.position, heading: this.#nextHeading(seconds) };
    const guard = { ...next, cone: coneOf(settings.guard, level) };
    const velocity = {
      x: (next.position.x - this.guard.position.x) / this.#lastSeconds,
      y: (next.position.y - this.guard.position.y) / this.#lastSeconds,
    };
    const body = this.player.npc(settings.guard.speed * level.pace, seconds);
    const { observer, npc } = this.#kinds();
    this.awaitsTable =
      settings.guard.strategy === "STRATEGY_LOOKAHEAD" &&
      !this.#warmer.isWarm({ observers: [observer], npcs: [npc] });
    const hiders = this.hiders.map(({ position, goal }, i) => ({
      ...npc,
      id: `hider${i}`,
      position,
      strategy: this.awaitsTable ? "STRATEGY_MAX_SHADOW" : settings.guard.strategy,
      goal: settings.guard.roams ? goal : undefined,
      keepApart: 2.5 * level.radius,
    }));
    const [{ moves }, view] = await Promise.all([
      match.tick(seconds, {
        observers: [{ ...this.guard, ...observer, id: "guard", team: "guards", velocity, next }],
        npcs: [body, ...hiders],
      }),
      viewOf(gateway, level, [guard], stanceOf(settings.guard)),
    ]);

    this.guard = guard;
    this.view = view;
    this.#lastSeconds = seconds;
    this.player.follow(moves[0], seconds);
    for (const [i, hider] of this.hiders.entries()) {
      hider.follow(moves[i + 1], seconds);
      this.#score(hider, !moves[i + 1].endsHidden, seconds);
    }
  }

  #score(hider: Hider, isSeen: boolean, seconds: number): void {
    const isNewSighting = isSeen && hider.sinceSeen > SIGHTING_SECONDS;
    hider.isSeen = isSeen;
    hider.sinceSpotted = isNewSighting ? 0 : hider.sinceSpotted + seconds;
    hider.sinceSeen = isSeen ? 0 : hider.sinceSeen + seconds;
    if (isNewSighting) this.sightings++;
    if (isSeen) this.#seenSeconds += seconds;
    this.#hiderSeconds += seconds;
  }

  #nextStop(): Point {
    if (this.#route.length < 2) return anyOf(this.#places);
    return this.#route[++this.#stop % this.#route.length];
  }

  #nextHeading(seconds: number): number {
    const { position, heading } = this.guard;
    const isLed = this.patrols || this.player.hasDestination;
    const focus = (!isLed && this.aim) || this.player.position;
    if (distance(position, focus) === 0) return heading;
    const most = seconds * (this.patrols ? PATROL_TURN_RATE : STEERED_TURN_RATE);
    return wrapped(heading + clamp(wrapped(headingTo(position, focus) - heading), -most, most));
  }

  #setErrands(time: number): void {
    const { level, settings } = this.#bench;
    for (const hider of this.hiders.filter(({ errandEnds }) => errandEnds <= time)) {
      const near = this.#places.filter((at) => distance(at, hider.position) < 12 * level.pace);
      hider.goal = settings.guard.roams && Math.random() < 0.6 ? anyOf(near) : undefined;
      hider.errandEnds = time + ERRAND_SECONDS * (0.3 + Math.random());
    }
  }

  /** What the guard and every hider are like, wherever they are. */
  #kinds() {
    const { level } = this.#bench;
    const settings = this.#bench.settings.guard;
    return {
      observer: { cone: coneOf(settings, level), pace: settings.speed * level.pace },
      npc: {
        speed: settings.hiderSpeed * level.pace,
        radius: level.radius,
        stance: stanceOf(settings),
      },
    };
  }
}
