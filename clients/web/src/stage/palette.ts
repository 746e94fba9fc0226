// The map's colours are those of styles/theme.css, so that legends and themes agree with it.

const NAMES = [
  "void",
  "floor",
  "grid",
  "wall",
  "edge",
  "glass",
  "foliage",
  "cover",
  "door",
  "light",
  "guard",
  "hider",
  "alarm",
  "belief",
  "route",
  "ink",
  "paper",
] as const;

/** Each is #rrggbb. */
export type Palette = Record<(typeof NAMES)[number], string>;
export type Colour = keyof Palette;

export function readPalette(): Palette {
  const style = getComputedStyle(document.documentElement);
  const read = (name: string) => {
    const colour = style.getPropertyValue(`--${name}`).trim();
    // The minifier writes #ffffff as #fff.
    return colour.length === 4 ? colour.replace(/\w/g, "$&$&") : colour;
  };
  return Object.fromEntries(NAMES.map((name) => [name, read(name)])) as Palette;
}

export function faded(colour: string, opacity: number): string {
  const alpha = Math.round(255 * Math.min(Math.max(opacity, 0), 1));
  return colour + alpha.toString(16).padStart(2, "0");
}
