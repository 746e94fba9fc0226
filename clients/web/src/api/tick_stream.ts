import { ApiError, hasCode, type Status, unreachable } from "./errors";
import type { Gateway } from "./gateway";
import type { TickResponse } from "./messages";

// Long enough for a first tick that waits for its tables.
const SILENCE_MS = 60_000;
const TOKEN_SECONDS = 0.5;

type Waiter = { resolve(reply: TickResponse): void; reject(error: Error): void };

/** One match over a WebSocket, a tick at a time. It resumes from its token on a new socket. */
export class TickStream {
  readonly #gateway: Gateway;
  #socket?: WebSocket;
  #waiter?: Waiter;
  #token = "";
  #isClosed = false;

  constructor(gateway: Gateway) {
    this.#gateway = gateway;
  }

  async ask(request: object): Promise<TickResponse> {
    const attempt = () => this.#gateway.authorised(() => this.#send(request));
    // A server may shed a stream while all is well.
    return attempt().catch((error) =>
      hasCode(error, "UNAVAILABLE") ? attempt() : Promise.reject(error),
    );
  }

  close(): void {
    this.#isClosed = true;
    this.#hangUp(ended());
  }

  #send(request: object): Promise<TickResponse> {
    if (this.#isClosed) return Promise.reject(ended());
    const silence = setTimeout(() => this.#hangUp(unreachable()), SILENCE_MS);
    return new Promise<TickResponse>((resolve, reject) => {
      this.#waiter = { resolve, reject };
      const tick = { ...request, tokenInterval: TOKEN_SECONDS };
      if (this.#socket) this.#socket.send(JSON.stringify(tick));
      else this.#connect({ ...tick, token: this.#token });
    }).finally(() => clearTimeout(silence));
  }

  #connect(first: object): void {
    const socket = this.#gateway.socket("MatchService/StreamTicks");
    this.#socket = socket;
    socket.onopen = () => socket.send(JSON.stringify(first));
    socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    socket.onclose = () => this.#hangUp(unreachable());
  }

  #receive(reply: TickResponse | { error: Status }): void {
    if ("error" in reply) {
      this.#hangUp(new ApiError(reply.error));
      return;
    }
    this.#token = reply.token || this.#token;
    if (!reply.closing) this.#waiter?.resolve(reply);
  }

  #hangUp(cause: Error): void {
    const socket = this.#socket;
    if (socket) {
      socket.onmessage = socket.onclose = null;
      // Browsers complain of a socket that is closed before it has opened.
      if (socket.readyState === WebSocket.CONNECTING) socket.onopen = () => socket.close();
      else socket.close();
    }
    this.#socket = undefined;
    this.#waiter?.reject(cause);
  }
}

function ended(): ApiError {
  return new ApiError({ code: "CANCELLED", message: "The match has ended." });
}
