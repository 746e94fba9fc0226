import type { Point } from "../api/messages";

/** By the key's place, so that WASD is a cross in any layout. On the screen, where y is down. */
export const DIRECTIONS: Record<string, Point | undefined> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
  KeyA: { x: -1, y: 0 },
  KeyD: { x: 1, y: 0 },
  KeyW: { x: 0, y: -1 },
  KeyS: { x: 0, y: 1 },
};

/** Takes the keys that the control in focus has no use for. */
export class Keyboard {
  readonly #held = new Set<string>();

  /** `press` says whether it used the key. */
  constructor(press: (event: KeyboardEvent) => boolean) {
    addEventListener("keydown", (event) => {
      if (event.defaultPrevented || belongsToControl(event)) return;
      const isPlain = !(event.ctrlKey || event.metaKey || event.altKey || event.shiftKey);
      const steers = isPlain && event.code in DIRECTIONS;
      if (steers) this.#held.add(event.code);
      if (press(event) || steers) event.preventDefault();
    });
    addEventListener("keyup", ({ code }) => this.#held.delete(code));
    addEventListener("blur", () => this.#held.clear());
  }

  /** The way that the held keys point on the screen, if any. */
  get direction(): Point | undefined {
    const ways = [...this.#held].flatMap((code) => DIRECTIONS[code] ?? []);
    const x = Math.sign(ways.reduce((sum, way) => sum + way.x, 0));
    const y = Math.sign(ways.reduce((sum, way) => sum + way.y, 0));
    return x || y ? { x, y } : undefined;
  }
}

function belongsToControl({ target, key }: KeyboardEvent): boolean {
  if (document.querySelector("dialog[open]")) return true;
  if (!(target instanceof Element)) return false;
  if (target.matches("select, input[type=text]")) return true;
  if (key.startsWith("Arrow")) return target.matches("input[type=range], input[type=radio]");
  return (key === "Enter" || key === " ") && target.matches("button, a, input, summary");
}
