import type { Level } from "./level";

const MOST_KEPT = 200;

/** The levels that have been shown, so that neither an edit nor opening a file loses one. */
export class History {
  #past: Level[] = [];
  #future: Level[] = [];
  #current: Level;

  constructor(first: Level) {
    this.#current = first;
  }

  get current(): Level {
    return this.#current;
  }

  get canUndo(): boolean {
    return this.#past.length > 0;
  }

  get canRedo(): boolean {
    return this.#future.length > 0;
  }

  push(level: Level): void {
    this.#past = [...this.#past.slice(-MOST_KEPT), this.#current];
    this.#future = [];
    this.#current = level;
  }

  undo(): void {
    this.#move(this.#past, this.#future);
  }

  redo(): void {
    this.#move(this.#future, this.#past);
  }

  #move(from: Level[], to: Level[]): void {
    const level = from.pop();
    if (!level) return;
    to.push(this.#current);
    this.#current = level;
  }
}
