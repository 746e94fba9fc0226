import type { Gateway } from "../api/gateway";
import type { History } from "../level/history";
import type { Level } from "../level/level";
import type { Settings } from "../play/settings";
import type { Keyboard } from "../stage/keyboard";
import type { Scene, Stage } from "../stage/stage";
import type { Toasts } from "../ui/toasts";

export type ModeId = "guard" | "thief" | "sight" | "draw" | "analyse" | "jobs";

/** One of the playground's tabs. It is made anew each time that it is entered. */
export interface Mode extends Scene {
  readonly panel: HTMLElement;
  /** What each key does, to be shown over the map. */
  readonly keys?: Record<string, string>;
  /** Whether its panel takes the place of the map too. */
  readonly fillsPage?: boolean;
  /** Whether it shows its own progress while `advance` waits. */
  readonly showsProgress?: boolean;
  /** Called for each frame, once the last call has ended. A failure is shown, and tried again. */
  advance(seconds: number): Promise<void>;
  /** Whether it used the key. */
  press?(event: KeyboardEvent): boolean;
  /** The same, of a key with Ctrl or Command. */
  command?(event: KeyboardEvent): boolean;
  close?(): void;
}

/** What the modes share. */
export interface Workbench {
  readonly gateway: Gateway;
  readonly stage: Stage;
  readonly keyboard: Keyboard;
  readonly toasts: Toasts;
  readonly settings: Settings;
  readonly history: History;
  readonly level: Level;
  /** The id of the analysis that is on show for each level. */
  readonly analyses: WeakMap<Level, string>;
  /** Shows the history's level, and leaves the mode as it is. */
  showLevel(): void;
  open(level: Level, mode?: ModeId): void;
  enter(mode: ModeId): void;
}
