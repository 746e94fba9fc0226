import { svg } from "../kit";

// Strokes in a square of 20.
const OUTLINES = {
  plus: "M10 4v12M4 10h12",
  minus: "M4 10h12",
  fit: "M3 7V3h4M13 3h4v4M17 13v4h-4M7 17H3v-4",
  close: "M5 5l10 10M15 5 5 15",
  guard: "M3 10 16 4a14 14 0 0 1 0 12z",
  thief: "M2 7q8-3 16 0 0 7-4 7-2 0-4-2-2 2-4 2-4 0-4-7zM6 9.5h1.5M12.5 9.5H14",
  eye: "M2 10q8-11 16 0-8 11-16 0zM10 8a2 2 0 1 0 0 4 2 2 0 0 0 0-4z",
  pencil: "M3 17l1-4L14 3l3 3L7 16zM12 5l3 3",
  chart: "M4 17v-6M10 17V3M16 17V8",
  list: "M7 5h10M7 10h10M7 15h10M3 5h.1M3 10h.1M3 15h.1",
  open: "M10 13V3M6 7l4-4 4 4M3 13v4h14v-4",
  save: "M10 3v10M6 9l4 4 4-4M3 13v4h14v-4",
  theme: "M17 12A7.5 7.5 0 1 1 8 3a6 6 0 0 0 9 9z",
  key: "M7 9a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM10 10l7-7M14 6l2.5 2.5",
  play: "M6 4l10 6-10 6z",
  again: "M4 10a6 6 0 1 0 2-4.5L4 7M4 3v4h4",
  undo: "M7 4 3 8l4 4M3 8h9a4 4 0 0 1 0 8H9",
  redo: "M13 4l4 4-4 4M17 8H8a4 4 0 0 0 0 8h3",
  line: "M3 16 8 6l5 7 4-9",
  box: "M4 5h12v10H4z",
  door: "M2 16h3V5a11 11 0 0 1 11 11h2",
  patrol: "M4 16h8a3 3 0 0 0 0-6H8a3 3 0 0 1 0-6h8M14 2l2 2-2 2",
  erase: "M8 16l-5-5 8-8 6 6-7 7zM7 7l6 6M8 16h9",
  page: "M5 2h7l4 4v12H5zM8 10h5M8 14h5",
};

export type IconName = keyof typeof OUTLINES;

export function icon(name: IconName): SVGElement {
  const attributes = { class: "icon", viewBox: "0 0 20 20", "aria-hidden": "true" };
  return svg("svg", attributes, svg("path", { d: OUTLINES[name] }));
}
