// The controls with which a visitor says how a file is to be read.

import type { Inspection, Part } from "../api/messages";
import { counted, html } from "../kit";
import { type ImportChoices, ROLES } from "../level/import_choices";
import { menu, type Option, section } from "./controls";

const MOST_PARTS = 200;
const NO_ROLE = "PART_ROLE_UNSPECIFIED";
const MESH = /gltf|glb|obj/i;

type Field = { option: string; name: string; formats?: RegExp; values?: Record<string, string> };

const FIELDS: Field[] = [
  { option: "scale", name: "Scale" },
  { option: "closeGaps", name: "Close gaps up to" },
  { option: "threshold", name: "Wall if darker than (0 to 1)", formats: /png/i },
  { option: "floorHeight", name: "Floor height", formats: MESH },
  {
    option: "up",
    name: "Up",
    formats: MESH,
    values: { UP_AXIS_X: "x", UP_AXIS_Y: "y", UP_AXIS_Z: "z" },
  },
  {
    option: "coordinates",
    name: "Coordinates",
    formats: /geojson/i,
    values: { COORDINATES_PLAIN: "Plain x and y", COORDINATES_DEGREES: "Degrees" },
  },
];

export function optionsForm(found: Inspection, choices: ImportChoices, changed: () => void) {
  const bindingOf = (option: string) => ({
    get: () => `${choices.values.get(option) ?? ""}`,
    set: (value: string | number) => {
      choices.values.set(option, value);
      if (option === "pick") choices.forgetRoles();
      changed();
    },
  });
  const menuField = (name: string, option: string, options: Option<string>[]) =>
    field(name, menu(name, bindingOf(option), [{ value: "", name: "As usual" }, ...options]));
  const numberField = (name: string, option: string) => {
    const { get, set } = bindingOf(option);
    const input = html("input", { type: "number", step: "any", value: get(), "aria-label": name });
    input.addEventListener("change", () => set(input.value && input.valueAsNumber));
    return field(name, input);
  };

  const picks = found.picks.map(({ value, description }) => ({
    value,
    name: description ? `${value}: ${description}` : value,
  }));
  const fields = FIELDS.filter(({ formats }) => formats?.test(found.format) ?? true).map(
    ({ option, name, values }) => {
      const options = Object.entries(values ?? {}).map(([value, name]) => ({ value, name }));
      return values ? menuField(name, option, options) : numberField(name, option);
    },
  );
  return section("Options", picks.length > 0 && menuField("Pick", "pick", picks), ...fields);
}

export function partsForm({ parts }: Inspection, choices: ImportChoices, changed: () => void) {
  const roles = Object.entries(ROLES).map(([value, { name }]) => ({ value, name }));
  const partField = (part: Part) => {
    const role = {
      get: () => choices.roleOf(part),
      set: (value: string) => {
        choices.assign(part, value, parts);
        changed();
      },
    };
    const undecided = role.get() === NO_ROLE ? [{ value: NO_ROLE, name: "–" }] : [];
    const contents = Object.entries(part.contents).map(([noun, count]) =>
      counted(count, noun, pluralOf(noun)),
    );
    const about = html("small", {}, [part.kind, ...contents].join(" · "));
    const select = menu(`${part.kind} ${part.name}`, role, [...undecided, ...roles]);
    return field(html("span", { title: part.reason }, part.name, about), select);
  };
  const unlisted = parts.length - MOST_PARTS;
  return section(
    "What each part becomes",
    ...parts.slice(0, MOST_PARTS).map(partField),
    unlisted > 0 && html("p", { class: "note" }, `The other ${unlisted} stay as Skulk guessed.`),
  );
}

function pluralOf(noun: string): string {
  return `${noun.replace(/(?<=[^aeiou])y$/, "ie").replace(/(?<=s|x|sh|ch)$/, "e")}s`;
}

function field(name: Node | string, control: HTMLElement): HTMLElement {
  return html("label", { class: "field" }, name, control);
}
