import { ApiError, hasCode, type Status, unreachable } from "./errors";
import type { Calls, Streams } from "./messages";

export interface GatewayHost {
  token(): string;
  /** Resolves once there is another token to try. */
  askForToken(): Promise<void>;
  showReachable(isReachable: boolean): void;
}

/** Calls the server that the page came from. */
export class Gateway {
  readonly #host: GatewayHost;

  constructor(host: GatewayHost) {
    this.#host = host;
  }

  async call<M extends keyof Calls>(method: M, request: Calls[M][0]): Promise<Calls[M][1]> {
    const response = await this.#post(method, request);
    return this.#reach(response.json());
  }

  async *stream<M extends keyof Streams>(
    method: M,
    request: Streams[M][0],
    signal?: AbortSignal,
  ): AsyncGenerator<Streams[M][1]> {
    const { body } = await this.#post(method, request, signal);
    const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
    let rest = "";
    while (reader) {
      const { done, value } = await this.#reach(reader.read(), signal);
      if (done) return;
      const lines = (rest + value).split("\n");
      rest = lines.pop() ?? "";
      for (const line of lines) {
        const reply = JSON.parse(line);
        if (reply.error) throw new ApiError(reply.error);
        yield reply;
      }
    }
  }

  socket(method: string): WebSocket {
    const address = new URL(`skulk.v1.${method}`, location.href).href.replace(/^http/, "ws");
    const token = this.#host.token();
    return new WebSocket(address, token ? ["skulk", `bearer.${token}`] : ["skulk"]);
  }

  /** Tries again for as long as the server wants another token. */
  async authorised<T>(attempt: () => Promise<T>): Promise<T> {
    for (;;) {
      const tried = this.#host.token();
      try {
        return await attempt();
      } catch (error) {
        if (!hasCode(error, "UNAUTHENTICATED")) throw error;
        if (tried === this.#host.token()) await this.#host.askForToken();
      }
    }
  }

  async checkHealth(): Promise<void> {
    const response = await fetch("healthz", { cache: "no-store" }).catch(() => undefined);
    this.#host.showReachable(response?.ok ?? false);
  }

  #post(method: string, request: object, signal?: AbortSignal): Promise<Response> {
    return this.authorised(async () => {
      const token = this.#host.token();
      const headers = new Headers({ "Content-Type": "application/json" });
      if (token) headers.set("Authorization", `Bearer ${token}`);
      const options = { method: "POST", headers, body: JSON.stringify(request), signal };
      const response = await this.#reach(fetch(`skulk.v1.${method}`, options), signal);
      if (!response.ok) throw new ApiError(await statusOf(response));
      this.#host.showReachable(true);
      return response;
    });
  }

  async #reach<T>(transfer: Promise<T>, signal?: AbortSignal): Promise<T> {
    try {
      return await transfer;
    } catch {
      signal?.throwIfAborted();
      this.#host.showReachable(false);
      throw unreachable();
    }
  }
}

/** A proxy in between may answer in words of its own. */
async function statusOf(response: Response): Promise<Status> {
  const body = await response.json().catch(() => undefined);
  if (typeof body?.code === "string") return body;
  const code = response.status >= 502 ? "UNAVAILABLE" : "UNKNOWN";
  return { code, message: `The server answered ${response.status} ${response.statusText}.` };
}
