import type { Point } from "../api/messages";
import { html, middleOf } from "../kit";
import { distance } from "../level/geometry";
import type { Workbench } from "../modes/mode";
import { type Refreshable, section, toggle } from "../ui/controls";

const MOST_LISTED = 24;

/** Opens and shuts a level's doors, from the map or from a panel. */
export class Doors {
  readonly element: HTMLElement;
  readonly #bench: Workbench;
  readonly #bodies: () => Point[];
  readonly #changed: () => void;
  readonly #toggles: Refreshable[];

  /** A door will not shut on any of the `bodies`. */
  constructor(bench: Workbench, bodies: () => Point[], changed = () => {}) {
    this.#bench = bench;
    this.#bodies = bodies;
    this.#changed = changed;
    const { doors } = bench.level;
    this.#toggles = [...doors.keys()]
      .slice(0, MOST_LISTED)
      .map((key) => toggle(key, { get: () => !!doors.get(key), set: () => this.#swing(key) }));
    this.element = doors.size > 0 ? section("Doors shut", ...this.#toggles) : html("div");
  }

  keyAt(place: Point): string | undefined {
    const { level, stage } = this.#bench;
    return level.barriers.find((each) => each.key && each.touches(place, stage.reach))?.key;
  }

  describe(place: Point): string | undefined {
    const key = this.keyAt(place);
    return key && `Click to ${this.#bench.level.doors.get(key) ? "open" : "shut"} ${key}`;
  }

  /** Whether there was a door there. */
  tap(place: Point): boolean {
    const key = this.keyAt(place);
    if (key) this.#swing(key);
    return key !== undefined;
  }

  swingNearest(place: Point): void {
    const { barriers, pace } = this.#bench.level;
    const [nearest] = barriers
      .filter((each) => each.key && each.touches(place, 3 * pace))
      .sort((a, b) => distance(middleOf(a.box), place) - distance(middleOf(b.box), place));
    if (nearest) this.#swing(nearest.key);
  }

  #swing(key: string): void {
    const { level, stage, toasts } = this.#bench;
    const leaves = level.barriers.filter((each) => each.key === key);
    const isInTheWay = (body: Point) => leaves.some((leaf) => leaf.touches(body, level.radius));
    const shuts = !level.doors.get(key);
    if (shuts && this.#bodies().some(isInTheWay)) toasts.tell("Someone is in the doorway.");
    else level.doors.set(key, shuts);
    for (const each of this.#toggles) each.refresh();
    stage.repaintLevel();
    this.#changed();
  }
}
