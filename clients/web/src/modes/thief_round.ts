import type {
  Evidence,
  Observer,
  Point,
  SearchMap,
  SeekerState,
  TickObserver,
  View,
} from "../api/messages";
import { distance, headingTo } from "../level/geometry";
import type { Match } from "../play/match";
import { placesInReach, spreadOut, startingPlace } from "../play/placing";
import { Player } from "../play/player";
import { coneOf, stanceOf } from "../play/settings";
import { viewOf } from "../play/views";
import { Walker } from "../play/walker";
import type { Round } from "./game";
import type { Workbench } from "./mode";

export const JEWELS = 5;
const NOISE_PACES = 4;
const MAP_SECONDS = 0.08;
const CROUCHING_SPEED = 0.5;

export class Seeker extends Walker {
  heading = 0;
  state: SeekerState = "SEEKER_STATE_EXPLORING";
  awareness = 0;
}

/** The visitor is a target, and seekers look for it. */
export class ThiefRound implements Round {
  readonly player: Player;
  seekers: Seeker[] = [];
  jewels: Point[] = [];
  noises: (Evidence & { time: number })[] = [];
  view?: View;
  map?: SearchMap;
  time = 0;
  isCaught = false;
  readonly #bench: Workbench;
  #evidence: Evidence[] = [];
  #mapTime = -Infinity;

  private constructor(bench: Workbench, position: Point) {
    this.#bench = bench;
    this.player = new Player(bench, position);
  }

  static async deal(bench: Workbench): Promise<ThiefRound> {
    const { gateway, level, settings } = bench;
    const start = await startingPlace(gateway, level);
    const round = new ThiefRound(bench, start);
    const places = await placesInReach(gateway, level, start);
    const far = places.slice(0.55 * places.length);
    const [decoy, ...posts] = spreadOut(far, 1 + settings.thief.seekers, [start]);
    round.seekers = posts.map((post) =>
      Object.assign(new Seeker(post), { heading: headingTo(start, post) }),
    );
    round.jewels = spreadOut(places, JEWELS, [start, ...posts]);
    round.makeNoise(decoy);
    return round;
  }

  get bodies(): Point[] {
    return [this.player, ...this.seekers].map(({ position }) => position);
  }

  get isOver(): boolean {
    return this.isCaught || this.jewels.length === 0;
  }

  get observers(): Observer[] {
    const cone = coneOf(this.#bench.settings.thief, this.#bench.level);
    return this.seekers.map(({ position, heading }) => ({ position, heading, cone }));
  }

  makeNoise(position: Point): void {
    const noise = { position, radius: NOISE_PACES * this.#bench.level.pace, targetId: "thief" };
    this.#evidence = [noise];
    this.noises = [...this.noises.slice(-4), { ...noise, time: this.time }];
  }

  async advance(match: Match, seconds: number): Promise<void> {
    const { gateway, level } = this.#bench;
    const settings = this.#bench.settings.thief;
    const { position } = this.player;
    const stance = stanceOf(settings);
    const speed = settings.speed * level.pace;
    const evidence = this.#evidence;
    const reply = await match.tick(seconds, {
      observers: this.observers.map((observer, i) => this.#seeking(observer, i)),
      npcs: [this.player.npc(speed * (settings.crouches ? CROUCHING_SPEED : 1), seconds)],
      targets: [{ id: "thief", position, radius: level.radius, stance, speed: speed / 2 }],
      perception: { maxDistance: 1.5 * settings.range * level.pace, gain: 2, decay: 0.6 },
      search: { evidence, withMaps: match.time - this.#mapTime >= MAP_SECONDS },
    });
    if (this.#evidence === evidence) this.#evidence = [];
    if (reply.searchMaps.length > 0) [this.map, this.#mapTime] = [reply.searchMaps[0], match.time];

    // Everyone moves when the view arrives, so that no frame shows one without the other.
    const cone = coneOf(settings, level);
    const posed = reply.seekers.map(({ position, heading }, i) => ({
      position: position ?? this.seekers[i].position,
      heading,
      cone,
    }));
    this.view = await viewOf(gateway, level, posed, stance);
    this.time = match.time;
    this.player.follow(reply.moves[0], seconds);
    for (const [i, seeker] of this.seekers.entries()) {
      const move = reply.seekers[i];
      seeker.follow(move, seconds);
      seeker.heading = move.heading;
      seeker.state = move.state;
      seeker.awareness = reply.notices[i].awareness;
    }
    this.#judge(reply.notices.map(({ sight }) => sight));
  }

  #judge(sights: number[]): void {
    const { radius, pace } = this.#bench.level;
    const isWithin = (place: Point, reach: number) => distance(place, this.player.position) < reach;
    const grasp = Math.max(2.5 * radius, 0.5 * pace);
    this.isCaught = this.seekers.some(
      ({ state, position }, i) =>
        state === "SEEKER_STATE_PURSUING" && sights[i] > 0 && isWithin(position, grasp),
    );
    const taken = this.jewels.find((jewel) => isWithin(jewel, radius + 0.4 * pace));
    if (!taken) return;
    this.jewels = this.jewels.filter((jewel) => jewel !== taken);
    this.makeNoise(taken);
  }

  #seeking(observer: Observer, index: number): TickObserver {
    const { pace, radius } = this.#bench.level;
    const { seekerSpeed, tactic, knowsMap, noticesGradually } = this.#bench.settings.thief;
    const speed = seekerSpeed * pace;
    const seeker = { speed, radius, turnRate: 200, tactic, knowsMap, noticesGradually };
    return { ...observer, id: `seeker${index}`, team: "guards", seeker };
  }
}
