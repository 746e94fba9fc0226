// The sliders that several modes have.

import type { Level } from "../level/level";
import { type Binding, bind, type Refreshable, slider } from "../ui/controls";
import { type Eyes, UNLIMITED_RANGE } from "./settings";

export function speedSlider(name: string, speed: Binding<number>, level: Level): Refreshable {
  const text = (paces: number) => `${level.length(paces)}/s`;
  return slider(name, speed, { min: 0.5, max: 8, step: 0.5, text, waitsForRelease: true });
}

export function countSlider(name: string, count: Binding<number>, max: number): Refreshable {
  return slider(name, count, { min: 1, max, step: 1, text: String, waitsForRelease: true });
}

/** With `changed`, they apply as they move. */
export function coneSliders(eyes: Eyes, level: Level, changed?: () => void): Refreshable[] {
  const waitsForRelease = !changed;
  return [
    slider("Cone", bind(eyes, "fieldOfView", changed), {
      min: 10,
      max: 360,
      step: 10,
      text: (degrees) => `${degrees}°`,
      waitsForRelease,
    }),
    slider("Range", bind(eyes, "range", changed), {
      min: 3,
      max: UNLIMITED_RANGE,
      step: 1,
      text: (paces) => (paces < UNLIMITED_RANGE ? level.length(paces) : "Any"),
      waitsForRelease,
    }),
  ];
}
