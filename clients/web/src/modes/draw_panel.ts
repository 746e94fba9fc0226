import type { Note } from "../api/messages";
import { html } from "../kit";
import { readExample } from "../level/examples";
import { levelFile } from "../level/level_file";
import type { Stuff, Tool } from "../play/settings";
import {
  bind,
  button,
  choice,
  introduction,
  primary,
  type Refreshable,
  row,
  section,
  swatch,
} from "../ui/controls";
import { download } from "../ui/files";
import { icon } from "../ui/icons";
import { Figures } from "../ui/readouts";
import { STUFFS } from "./materials";
import type { Workbench } from "./mode";

const MOST_WARNINGS = 8;
const TOOLS: { value: Tool; name: string; key: string; about: string }[] = [
  {
    value: "line",
    name: "Line",
    key: "l",
    about: "Drag, or click each corner. Click the last again to end, or the first to close it.",
  },
  { value: "box", name: "Box", key: "b", about: "Drag from one corner to the other." },
  { value: "door", name: "Door", key: "o", about: "Drag across a gap, or along a thin wall." },
  {
    value: "patrol",
    name: "Patrol",
    key: "p",
    about: "Click each turn of a guard's route, and the last again to end.",
  },
  { value: "erase", name: "Erase", key: "x", about: "Click a barrier, a patrol or a floor." },
];

type Actions = { changedTool(): void; travel(way: "undo" | "redo"): void };

export class DrawPanel {
  readonly element: HTMLElement;
  readonly #bench: Workbench;
  readonly #actions: Actions;
  readonly #figures = new Figures("Barriers", "Doors", "Patrols");
  readonly #tools: Refreshable;
  readonly #stuffs: HTMLElement;
  readonly #aboutTool = html("p", { class: "note" });
  readonly #aboutStuff = html("p", { class: "note" });
  readonly #warnings = html("ul", { id: "warnings", class: "notes", "aria-live": "polite" });
  readonly #undo = button("Undo", () => this.#actions.travel("undo"), "undo");
  readonly #redo = button("Redo", () => this.#actions.travel("redo"), "redo");

  constructor(bench: Workbench, actions: Actions) {
    this.#bench = bench;
    this.#actions = actions;
    const tools = TOOLS.map((tool) => ({ ...tool, mark: icon(tool.value) }));
    const stuffs = Object.entries(STUFFS).map(([value, { name, colour }]) => ({
      value: value as Stuff,
      name,
      mark: swatch(colour),
    }));
    const tool = bind(bench.settings.drawing, "tool", () => this.#changedTool());
    const stuff = bind(bench.settings.drawing, "stuff", () => this.refresh());
    this.#tools = choice("Tool", tool, tools);
    this.#stuffs = section("Made of", choice("Material", stuff, stuffs), this.#aboutStuff);
    const clear = button("New", () => this.#clear(), "page");
    const save = primary(button("Save as a file", () => this.save(), "save"));
    this.element = html(
      "div",
      {},
      introduction("Draw a level", "Then try it in any other tab."),
      this.#figures.element,
      section("Tool", this.#tools, this.#aboutTool),
      this.#stuffs,
      section("The level", row(this.#undo, this.#redo, clear), row(save)),
      section("Skulk's warnings", this.#warnings),
    );
    this.refresh();
  }

  refresh(): void {
    const { level, history } = this.#bench;
    const { tool, stuff } = this.#bench.settings.drawing;
    const counts = [level.barriers, [...level.doors], Object.keys(level.definition.routes)];
    this.#figures.show(...counts.map(({ length }) => `${length}`));
    this.#undo.disabled = !history.canUndo;
    this.#redo.disabled = !history.canRedo;
    this.#tools.refresh();
    this.#stuffs.inert = tool !== "line" && tool !== "box";
    this.#aboutTool.textContent = TOOLS.find(({ value }) => value === tool)?.about ?? "";
    this.#aboutStuff.textContent = `It ${STUFFS[stuff].about}.`;
  }

  showWarnings(warnings: Note[]): void {
    const lines = warnings.slice(0, MOST_WARNINGS).map(({ message }) => message);
    if (warnings.length > MOST_WARNINGS) lines.push(`and ${warnings.length - MOST_WARNINGS} more`);
    const items = lines.map((line) => html("li", {}, line));
    this.#warnings.replaceChildren(...(items.length > 0 ? items : [html("li", {}, "None.")]));
  }

  /** Whether the key is a tool's. */
  pickTool(key: string): boolean {
    const tool = TOOLS.find((each) => each.key === key);
    if (!tool) return false;
    this.#bench.settings.drawing.tool = tool.value;
    this.#changedTool();
    return true;
  }

  save(): void {
    download(levelFile(this.#bench.level));
  }

  #changedTool(): void {
    this.#actions.changedTool();
    this.refresh();
  }

  #clear(): void {
    const bench = this.#bench;
    bench.toasts.attempt("Cannot begin a level.", async () => {
      bench.open(await readExample(bench.gateway, "Empty room"));
    });
  }
}
