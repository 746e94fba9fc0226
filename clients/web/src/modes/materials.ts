import { html } from "../kit";
import type { Stuff } from "../play/settings";
import type { Colour } from "../stage/palette";
import { swatch } from "../ui/controls";

export const STUFFS: Record<Stuff, { name: string; colour: Colour; about: string }> = {
  wall: { name: "Wall", colour: "edge", about: "blocks sight and movement" },
  glass: { name: "Glass", colour: "glass", about: "blocks movement only" },
  foliage: { name: "Foliage", colour: "foliage", about: "blocks sight only" },
  cover: { name: "Low cover", colour: "cover", about: "hides whoever crouches" },
  floor: { name: "Floor", colour: "route", about: "extends the level, and must be a closed shape" },
};

export function materialLegend(): HTMLElement {
  const door = { name: "Door", colour: "door", about: "is dashed while open" } as const;
  const { wall, glass, foliage, cover } = STUFFS;
  const items = [wall, glass, foliage, cover, door].map(({ name, colour, about }) =>
    html("li", {}, swatch(colour), `${name} ${about}`),
  );
  return html("ul", { class: "legend tall" }, ...items);
}
