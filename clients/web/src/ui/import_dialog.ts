import { messageOf } from "../api/errors";
import type { Gateway } from "../api/gateway";
import type { Inspection, Note } from "../api/messages";
import { html } from "../kit";
import { ImportChoices } from "../level/import_choices";
import { inspect, levelFileFirst } from "../level/importing";
import { Level } from "../level/level";
import { Camera } from "../stage/camera";
import { paintNotes, paintRoute } from "../stage/figures";
import { paintLevel } from "../stage/level_picture";
import { Painter } from "../stage/painter";
import { readPalette } from "../stage/palette";
import { button, primary, section } from "./controls";
import { openDialog } from "./dialog";
import { filePicker } from "./files";
import { optionsForm, partsForm } from "./import_form";

const MOST_REMARKS = 12;
const LONGEST_NAME = 60;

/** Shows what Skulk makes of some files, and lets the visitor correct it. */
export class ImportDialog {
  readonly #gateway: Gateway;
  readonly #files: File[];
  readonly #open: (level: Level) => void;
  readonly #choices = new ImportChoices();
  readonly #preview = html("canvas", { role: "img", "aria-label": "The level that results" });
  readonly #problem = html("div", { role: "alert" });
  readonly #form = html("div", { class: "import-form" });
  readonly #accept = primary(button("Open this level", () => this.#finish()));
  #dialog?: HTMLDialogElement;
  #level?: Level;
  #attempts = 0;

  constructor(gateway: Gateway, files: File[], open: (level: Level) => void) {
    this.#gateway = gateway;
    this.#files = levelFileFirst(files);
    this.#open = open;
  }

  get name(): string {
    return this.#files[0].name;
  }

  get isOpen(): boolean {
    return this.#dialog?.open ?? false;
  }

  /** A file that leaves nothing to choose or to say is opened at once. */
  async begin(): Promise<void> {
    const found = await inspect(this.#gateway, this.#files);
    const level = this.#levelOf(found);
    if (level && found.parts.length + found.picks.length + remarksOf(found).length === 0) {
      this.#open(level);
      return;
    }
    const picture = html("div", { class: "import-picture" }, this.#preview, this.#problem);
    const body = html("div", { class: "import-body" }, picture, this.#form);
    const title = `${this.name} (${found.format})`;
    this.#dialog = openDialog("import", title, [this.#accept], body);
    this.#show(found);
  }

  /** Files that the level's own refers to. */
  add(files: File[]): void {
    this.#files.push(...files);
    this.#inspectAgain();
  }

  async #inspectAgain(): Promise<void> {
    const attempt = ++this.#attempts;
    this.#accept.disabled = true;
    try {
      const found = await inspect(this.#gateway, this.#files, this.#choices.options);
      if (attempt === this.#attempts) this.#show(found);
    } catch (error) {
      if (attempt === this.#attempts) this.#showProblem(messageOf(error), []);
    }
  }

  #levelOf({ definition }: Inspection): Level | undefined {
    const stem = this.name.replace(/(.)\.[^.]*$/, "$1");
    return definition && new Level([...stem].slice(0, LONGEST_NAME).join(""), definition);
  }

  #show(found: Inspection): void {
    this.#level = this.#levelOf(found);
    this.#accept.disabled = !this.#level;
    this.#showProblem(found.problem, found.missingFiles);
    this.#paint(found.details?.warnings ?? []);

    const changed = () => this.#inspectAgain();
    const remarks = remarksOf(found).map((text) => html("li", {}, text));
    const focused = document.activeElement?.ariaLabel;
    this.#form.replaceChildren(
      found.parts.length > 0 ? partsForm(found, this.#choices, changed) : "",
      optionsForm(found, this.#choices, changed),
      remarks.length > 0 ? section("Remarks", html("ul", { class: "notes" }, ...remarks)) : "",
    );
    const controls = [...this.#form.querySelectorAll<HTMLElement>("select, input")];
    controls.find(({ ariaLabel }) => ariaLabel === focused)?.focus();
  }

  #showProblem(problem: string, missing: string[]): void {
    const picker = filePicker((files) => this.add(files));
    const request = html(
      "p",
      { class: "missing" },
      `It refers to ${missing.slice(0, MOST_REMARKS).join(", ")}.`,
      button("Add files…", () => picker.click(), "open"),
      picker,
    );
    this.#problem.replaceChildren(
      problem && html("p", { class: "problem" }, problem),
      missing.length > 0 ? request : "",
    );
  }

  #paint(warnings: Note[]): void {
    const level = this.#level;
    this.#preview.hidden = !level;
    if (!level) return;
    const camera = new Camera();
    camera.resize(this.#preview.clientWidth, this.#preview.clientHeight);
    camera.frame(level.bounds, level.yDown);
    const painter = new Painter(this.#preview, camera, readPalette());
    paintLevel(painter, level);
    for (const { points } of Object.values(level.definition.routes)) paintRoute(painter, points);
    paintNotes(painter, warnings);
  }

  #finish(): void {
    this.#dialog?.close();
    if (this.#level) this.#open(this.#level);
  }
}

function remarksOf({ remarks, details }: Inspection): string[] {
  const all = [...remarks, ...(details?.warnings ?? []).map(({ message }) => message)];
  const more = all.length - MOST_REMARKS;
  return more > 0 ? [...all.slice(0, MOST_REMARKS), `and ${more} more`] : all;
}
