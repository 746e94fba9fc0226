import type { Gateway } from "./api/gateway";
import { History } from "./level/history";
import type { Level } from "./level/level";
import type { Mode, ModeId, Workbench } from "./modes/mode";
import { TABS } from "./modes/tabs";
import type { Page } from "./page";
import { Settings } from "./play/settings";
import { Keyboard } from "./stage/keyboard";
import type { Stage } from "./stage/stage";
import { remember } from "./ui/storage";
import type { Toasts } from "./ui/toasts";

/** The level and the mode on show. The address's fragment names the mode. */
export class Playground implements Workbench {
  readonly gateway: Gateway;
  readonly stage: Stage;
  readonly toasts: Toasts;
  readonly history: History;
  readonly keyboard = new Keyboard((event) => this.#press(event));
  readonly settings = new Settings();
  readonly analyses = new WeakMap<Level, string>();
  readonly #page: Page;
  #mode?: Mode;
  #framedName?: string;

  constructor(page: Page, level: Level) {
    this.#page = page;
    this.gateway = page.connection.gateway;
    this.stage = page.stage;
    this.toasts = page.toasts;
    this.history = new History(level);
    addEventListener("hashchange", () => this.#startMode());
    this.showLevel();
    this.#startMode();
  }

  get level(): Level {
    return this.history.current;
  }

  showLevel(): void {
    const { name, definition } = this.level;
    this.stage.showLevel(this.level);
    // Edits keep the name, and must not move the map under the pen.
    if (name !== this.#framedName) this.stage.showAll();
    this.#framedName = name;
    this.#page.header.showLevel(name);
    remember("sessionStorage", "level", JSON.stringify({ name, definition }));
  }

  open(level: Level, mode?: ModeId): void {
    this.history.push(level);
    this.#framedName = undefined;
    this.showLevel();
    if (mode || this.#mode?.fillsPage) this.enter(mode ?? "guard");
    else this.#startMode();
  }

  enter(mode: ModeId): void {
    if (location.hash !== `#${mode}`) history.pushState(null, "", `#${mode}`);
    this.#startMode();
  }

  #startMode(): void {
    const tab = TABS.find(({ id }) => location.hash === `#${id}`) ?? TABS[0];
    this.#mode?.close?.();
    this.#mode = new tab.mode(this);
    this.#page.showMode(tab, this.#mode);
  }

  #press(event: KeyboardEvent): boolean {
    if (event.altKey) return false;
    if (event.ctrlKey || event.metaKey) return this.#mode?.command?.(event) ?? false;
    const tab = TABS[Number(event.key) - 1];
    if (tab) this.enter(tab.id);
    return tab !== undefined || this.stage.press(event) || (this.#mode?.press?.(event) ?? false);
  }
}
