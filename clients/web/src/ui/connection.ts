import { Gateway, type GatewayHost } from "../api/gateway";
import { html } from "../kit";
import { iconButton, primary, setText } from "./controls";
import { openDialog } from "./dialog";
import { recall, remember } from "./storage";

const HEALTH_MS = 3000;

/** Says whether the server is there, and keeps its token for as long as the tab lasts. */
export class Connection implements GatewayHost {
  readonly gateway = new Gateway(this);
  readonly #state = html("span", { id: "connection", role: "status" });
  readonly #change = iconButton("key", "Use another token", () => this.#ask(false));
  readonly element = html("div", { class: "row" }, this.#state, this.#change);
  #token = recall("sessionStorage", "token");
  #asking?: Promise<void>;

  constructor() {
    this.#change.hidden = !this.#token;
    setInterval(() => document.hidden || this.gateway.checkHealth(), HEALTH_MS);
  }

  token(): string {
    return this.#token;
  }

  askForToken(): Promise<void> {
    return this.#ask(this.#token !== "");
  }

  showReachable(isReachable: boolean): void {
    setText(this.#state, isReachable ? "Connected" : "Reconnecting…");
    this.#state.classList.toggle("lost", !isReachable);
  }

  #ask(wasRefused: boolean): Promise<void> {
    this.#asking ??= promptForToken(wasRefused).then((token) => {
      this.#asking = undefined;
      this.#token = token ?? this.#token;
      this.#change.hidden = !this.#token;
      remember("sessionStorage", "token", this.#token);
    });
    return this.#asking;
  }
}

function promptForToken(wasRefused: boolean): Promise<string | undefined> {
  // Only these characters can travel in a WebSocket's handshake.
  const pattern = String.raw`\s*[\w.~+\-]+\s*`;
  const input = html("input", {
    type: "password",
    required: "",
    autofocus: "",
    autocomplete: "off",
    pattern,
    title: "A token has only letters, digits, - and _.",
    "aria-label": "Token",
  });
  const form = html(
    "form",
    {},
    html("p", {}, "Whoever runs it can make one with ", html("code", {}, "skulkd add-token"), "."),
    wasRefused && html("p", { class: "problem", role: "alert" }, "The server refused that token."),
    html("div", { class: "row" }, input, primary(html("button", {}, "Connect"))),
  );
  const dialog = openDialog("token", "This server needs a token", [], form);
  return new Promise((resolve) => {
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      resolve(input.value.trim());
      dialog.close();
    });
    dialog.addEventListener("close", () => resolve(undefined));
  });
}
