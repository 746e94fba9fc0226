import { html } from "../kit";
import { setText } from "./controls";

/** A few large numbers, side by side. */
export class Figures {
  readonly element: HTMLElement;
  readonly #values: HTMLElement[];

  constructor(...names: string[]) {
    this.#values = names.map(() => html("dd", {}, "–"));
    const items = names.map((name, i) => html("div", {}, html("dt", {}, name), this.#values[i]));
    this.element = html("dl", { class: "figures" }, ...items);
  }

  show(...values: string[]): void {
    for (const [i, value] of values.entries()) setText(this.#values[i], value);
  }
}

/** A bar that fills from 0 to 1. */
export class Meter {
  readonly element: HTMLElement;

  constructor(name: string, role: "meter" | "progressbar" = "meter") {
    this.element = html("div", { class: "meter", role, "aria-label": name }, html("i"));
  }

  show(share: number): void {
    const percent = `${Math.round(100 * share)}`;
    if (this.element.ariaValueNow === percent) return;
    this.element.ariaValueNow = percent;
    this.element.style.setProperty("--filled", `${percent}%`);
  }
}
