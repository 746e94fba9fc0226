import { html } from "./kit";
import { readExample } from "./level/examples";
import type { Level } from "./level/level";
import type { Mode } from "./modes/mode";
import { TABS, type Tab } from "./modes/tabs";
import { Runner } from "./runner";
import { Stage } from "./stage/stage";
import { Connection } from "./ui/connection";
import { keyHelp } from "./ui/controls";
import { dropZone } from "./ui/files";
import { Header } from "./ui/header";
import { ImportDialog } from "./ui/import_dialog";
import { themeButton } from "./ui/theme";
import { Toasts } from "./ui/toasts";

/** All that is on the page before there is a level, and the ways to open one. */
export class Page {
  readonly connection = new Connection();
  readonly stage = new Stage();
  readonly toasts = new Toasts();
  readonly runner = new Runner();
  readonly header: Header;
  readonly #panel = html("aside", { id: "panel" });
  readonly #keys = this.stage.element.appendChild(html("div"));
  readonly #main = html("main", {}, this.stage.element, this.#panel, this.runner.element);
  readonly #open: (level: Level) => void;
  #importing?: ImportDialog;

  constructor(open: (level: Level) => void) {
    this.#open = open;
    const actions = {
      openExample: (name: string) => this.#openExample(name),
      openFiles: (files: File[]) => this.#openFiles(files),
    };
    const theme = themeButton(() => this.stage.recolour());
    this.header = new Header(TABS, actions, this.connection.element, theme);
    const zone = dropZone(actions.openFiles);
    document.body.append(this.header.element, this.#main, this.toasts.element, zone);
  }

  showMode(tab: Tab, mode: Mode): void {
    this.header.showTab(tab);
    this.#main.classList.toggle("filled", mode.fillsPage ?? false);
    this.#panel.replaceChildren(mode.panel);
    this.#panel.scrollTop = 0;
    this.#keys.replaceChildren(keyHelp(mode.keys ?? {}));
    this.stage.overlay.replaceChildren();
    this.stage.showScene(mode);
    this.stage.focus();
    this.runner.start(mode);
  }

  #openExample(name: string): void {
    this.toasts.attempt(`Cannot open ${name}.`, async () => {
      this.#open(await readExample(this.connection.gateway, name));
    });
  }

  #openFiles(files: File[]): void {
    if (this.#importing?.isOpen) {
      this.#importing.add(files);
      return;
    }
    const dialog = new ImportDialog(this.connection.gateway, files, this.#open);
    this.#importing = dialog;
    this.toasts.attempt(`Cannot open ${dialog.name}.`, () => dialog.begin(), "Reading the file…");
  }
}
