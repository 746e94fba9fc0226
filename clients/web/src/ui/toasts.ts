import { messageOf } from "../api/errors";
import { html } from "../kit";
import { iconButton } from "./controls";

const NEWS_MS = 4000;

/** One message at a time. News goes by itself, and an error stays until it is dismissed. */
export class Toasts {
  readonly element = html("div", { id: "toasts", role: "alert" });

  tell(text: string): void {
    const toast = this.#show("toast", text);
    setTimeout(() => toast.remove(), NEWS_MS);
  }

  /** Does something, and says what failed if it does. */
  async attempt(failure: string, act: () => Promise<unknown>, meanwhile = ""): Promise<void> {
    this.element.replaceChildren();
    const waiting = meanwhile ? this.#show("toast", meanwhile) : undefined;
    try {
      await act();
      waiting?.remove();
    } catch (error) {
      this.#show("toast failure", html("strong", {}, failure), messageOf(error));
    }
  }

  #show(style: string, ...words: (Node | string)[]): HTMLElement {
    const dismiss = iconButton("close", "Dismiss", () => toast.remove());
    const toast = html("div", { class: style }, html("p", {}, ...words), dismiss);
    this.element.replaceChildren(toast);
    return toast;
  }
}
