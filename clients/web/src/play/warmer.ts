import type { Gateway } from "../api/gateway";
import type { WarmSample } from "../api/messages";
import type { Level } from "../level/level";

/** Has lookahead's tables built while the game goes on, for a tick that lacks one would wait. */
export class Warmer {
  readonly #gateway: Gateway;
  readonly #level: Level;
  readonly #done = new Set<string>();
  #isBusy = false;

  constructor(gateway: Gateway, level: Level) {
    this.#gateway = gateway;
    this.#level = level;
  }

  /** If it is not, warming begins. */
  isWarm(sample: WarmSample): boolean {
    const key = JSON.stringify(sample);
    if (this.#done.has(key)) return true;
    if (!this.#isBusy) this.#warm(key, sample);
    return false;
  }

  async #warm(key: string, sample: WarmSample): Promise<void> {
    const gateway = this.#gateway;
    this.#isBusy = true;
    // Whatever fails here fails the next tick too, which tells of it.
    await this.#level
      .using(gateway, (levelId) => gateway.call("MatchService/WarmLevel", { levelId, ...sample }))
      .catch(() => {});
    this.#isBusy = false;
    this.#done.add(key);
  }
}
