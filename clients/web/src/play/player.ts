import type { Npc, Point } from "../api/messages";
import { ahead, distance, headingTo } from "../level/geometry";
import type { Workbench } from "../modes/mode";
import { paintPlan } from "../stage/figures";
import type { Drag } from "../stage/gestures";
import type { Painter } from "../stage/painter";
import { Walker } from "./walker";

const GIVE_UP_SECONDS = 0.4;

/** The visitor's body: an NPC that hides from nobody, so that Skulk finds its way round walls. */
export class Player extends Walker {
  readonly #bench: Workbench;
  #destination?: Point;

  constructor(bench: Workbench, position: Point) {
    super(position);
    this.#bench = bench;
  }

  get hasDestination(): boolean {
    return this.#destination !== undefined;
  }

  walkTo(place: Point | undefined): void {
    this.#destination = place;
    this.idle = 0;
  }

  /** A drag that begins on the player leads it. */
  grab(place: Point): Drag | undefined {
    const { level, stage } = this.#bench;
    if (distance(place, this.position) > level.radius + 2 * stage.reach) return undefined;
    return { move: (to) => this.walkTo(to) };
  }

  npc(speed: number, seconds: number): Npc {
    const { keyboard, stage, level } = this.#bench;
    const { position } = this;
    const keys = keyboard.direction;
    const hasArrived =
      this.#destination && distance(position, this.#destination) < level.radius / 8;
    if (keys || hasArrived || this.idle > GIVE_UP_SECONDS) this.#destination = undefined;
    const body = {
      id: "player",
      position,
      speed,
      radius: level.radius,
      strategy: "STRATEGY_SIMPLE_GREEDY",
      knownObservers: { ids: [] },
    };
    if (!keys) return { ...body, goal: this.#destination };
    stage.keepInView(position);
    const heading = headingTo({ x: 0, y: 0 }, { x: keys.x, y: keys.y * stage.camera.ySign });
    // To slide along a wall, its goal must be on this side. The leash keeps it from going round.
    const probe = ahead(position, heading, level.radius / 2);
    const length = Math.min(
      speed * seconds,
      level.isBlocked(probe, 0.95 * level.radius) ? 0.95 * level.radius : Infinity,
    );
    return { ...body, goal: ahead(position, heading, length), leash: { anchor: position, length } };
  }

  paintWay(painter: Painter, colour: string): void {
    if (!this.#destination) return;
    paintPlan(painter, this.plan, colour);
    painter.stroke(painter.circle(this.#destination, 5), colour, 2);
  }
}
