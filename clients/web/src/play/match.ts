import { randomId } from "../api/bytes";
import type { Gateway } from "../api/gateway";
import type { Tick, TickResponse } from "../api/messages";
import { TickStream } from "../api/tick_stream";
import type { Level } from "../level/level";

/** A match in lockstep: its clock moves only as ticks are answered. */
export class Match {
  time = 0;
  readonly #gateway: Gateway;
  readonly #level: Level;
  readonly #stream: TickStream;
  readonly #matchId = `playground-${randomId()}`;
  #count = 0;

  constructor(gateway: Gateway, level: Level) {
    this.#gateway = gateway;
    this.#level = level;
    this.#stream = new TickStream(gateway);
  }

  async tick(stepSeconds: number, state: Tick): Promise<TickResponse> {
    const level = this.#level;
    const request = {
      ...state,
      matchId: this.#matchId,
      tick: ++this.#count,
      time: this.time,
      stepSeconds,
      switches: level.switches,
      nudge: level.radius,
    };
    const reply = await level.using(this.#gateway, (levelId) =>
      this.#stream.ask({ levelId, ...request }),
    );
    const fault = [...reply.moves, ...reply.seekers].find(({ error }) => error);
    if (fault) throw new Error(fault.error);
    this.time += stepSeconds;
    return reply;
  }

  close(): void {
    this.#stream.close();
  }
}
