import { html } from "../kit";
import { EXAMPLES } from "../level/examples";
import type { Tab } from "../modes/tabs";
import { button } from "./controls";
import { filePicker } from "./files";
import { icon } from "./icons";

type Actions = { openExample(name: string): void; openFiles(files: File[]): void };

export class Header {
  readonly element: HTMLElement;
  readonly #links: HTMLAnchorElement[];
  readonly #current = html("option", { hidden: "", value: "" });

  constructor(tabs: Tab[], actions: Actions, ...extras: HTMLElement[]) {
    this.#links = tabs.map(({ id, name, picture }, i) =>
      html("a", { href: `#${id}`, title: `${name} (${i + 1})` }, icon(picture), name),
    );
    const examples = Object.keys(EXAMPLES).map((name) => html("option", {}, name));
    const levels = html("select", { "aria-label": "Level" }, this.#current, ...examples);
    levels.addEventListener("change", () => {
      actions.openExample(levels.value);
      levels.value = "";
    });
    const picker = filePicker(actions.openFiles);
    const logo = html("img", { src: "icon.svg", alt: "", width: 28, height: 28 });
    this.element = html(
      "header",
      { id: "top" },
      html("h1", {}, logo, "Skulk", html("span", {}, "playground")),
      html("nav", { "aria-label": "Modes" }, ...this.#links),
      html(
        "div",
        { class: "row" },
        levels,
        button("Open…", () => picker.click(), "open"),
        picker,
      ),
      html("div", { class: "row extras" }, ...extras),
    );
  }

  showLevel(name: string): void {
    this.#current.textContent = name;
  }

  showTab({ id }: Tab): void {
    for (const link of this.#links) link.ariaCurrent = link.hash === `#${id}` ? "page" : null;
  }
}
