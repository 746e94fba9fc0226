// The parts of a panel. Strings only ever become text, never markup.

import { html } from "../kit";
import type { Colour } from "../stage/palette";
import { type IconName, icon } from "./icons";

export type Child = Node | string | false | undefined;

/** A value that a control shows and changes. */
export type Binding<T> = { get(): T; set(value: T): void };

export function bind<O, K extends keyof O>(owner: O, key: K, changed?: () => void): Binding<O[K]> {
  return {
    get: () => owner[key],
    set: (value) => {
      owner[key] = value;
      changed?.();
    },
  };
}

/** A control whose value may also change by other means. */
export type Refreshable = HTMLElement & { refresh(): void };

function refreshable(element: HTMLElement, refresh: () => void): Refreshable {
  refresh();
  return Object.assign(element, { refresh });
}

export function setText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

export function button(name: string, act: () => void, picture?: IconName): HTMLButtonElement {
  const element = html("button", { type: "button" }, picture && icon(picture), name);
  element.addEventListener("click", act);
  return element;
}

export function primary(element: HTMLButtonElement): HTMLButtonElement {
  element.classList.add("primary");
  return element;
}

export function iconButton(picture: IconName, name: string, act: () => void): HTMLButtonElement {
  return Object.assign(button("", act, picture), {
    className: "square",
    title: name,
    ariaLabel: name,
  });
}

export type Range = {
  min: number;
  max: number;
  step: number;
  text(value: number): string;
  /** For a value that is costly to try, such as one that needs a new table. */
  waitsForRelease?: boolean;
};

export function slider(name: string, value: Binding<number>, range: Range): Refreshable {
  const { min, max, step, text, waitsForRelease } = range;
  const input = html("input", { type: "range", min, max, step, "aria-label": name });
  const shown = html("span", { class: "value" });
  const show = () => {
    shown.textContent = input.ariaValueText = text(input.valueAsNumber);
    input.style.setProperty("--filled", `${(100 * (input.valueAsNumber - min)) / (max - min)}%`);
  };
  input.addEventListener("input", show);
  input.addEventListener(waitsForRelease ? "change" : "input", () =>
    value.set(input.valueAsNumber),
  );
  const element = html("label", { class: "slider" }, html("span", {}, name), input, shown);
  return refreshable(element, () => {
    input.valueAsNumber = value.get();
    show();
  });
}

export function toggle(name: string, value: Binding<boolean>, key?: string): Refreshable {
  const input = html("input", { type: "checkbox", role: "switch", "aria-label": name });
  input.addEventListener("change", () => value.set(input.checked));
  const text = html("span", {}, name, key && html("kbd", {}, key));
  return refreshable(html("label", { class: "toggle" }, text, input), () => {
    input.checked = value.get();
  });
}

export type Option<T> = { value: T; name: string; mark?: Node };

/** One of a few, all on show. */
export function choice<T>(name: string, value: Binding<T>, options: Option<T>[]): Refreshable {
  const inputs = options.map((option) => {
    const input = html("input", { type: "radio", name });
    input.addEventListener("change", () => value.set(option.value));
    return input;
  });
  const labels = options.map((option, i) => html("label", {}, inputs[i], option.mark, option.name));
  const group = html("div", { class: "choice", role: "radiogroup", "aria-label": name }, ...labels);
  return refreshable(group, () => {
    for (const [i, input] of inputs.entries()) input.checked = options[i].value === value.get();
  });
}

/** One of many. */
export function menu(name: string, value: Binding<string>, options: Option<string>[]) {
  const items = options.map((option) => html("option", { value: option.value }, option.name));
  const select = html("select", { "aria-label": name }, ...items);
  select.value = value.get();
  select.addEventListener("change", () => value.set(select.value));
  return select;
}

export function section(heading: string, ...children: Child[]): HTMLElement {
  return html("section", {}, html("h3", {}, heading), ...children);
}

export function introduction(heading: string, text: string): HTMLElement {
  return html("header", {}, html("h2", {}, heading), html("p", {}, text));
}

export function row(...children: Child[]): HTMLElement {
  return html("div", { class: "row" }, ...children);
}

export function swatch(colour: Colour): HTMLElement {
  const element = html("i", { class: "swatch" });
  element.style.background = `var(--${colour})`;
  return element;
}

export function legend(entries: Partial<Record<Colour, string>>): HTMLElement {
  const items = Object.entries(entries).map(([colour, name]) =>
    html("li", {}, swatch(colour as Colour), name),
  );
  return html("ul", { class: "legend" }, ...items);
}

/** What each key or gesture does. */
export function keyHelp(entries: Record<string, string>): HTMLElement {
  const items = Object.entries(entries).map(([key, use]) =>
    html("li", {}, html("kbd", {}, key), use),
  );
  return html("ul", { class: "key-help" }, ...items);
}
