import type { Cone, Stance } from "../api/messages";
import type { Level } from "../level/level";
import type { Material } from "../level/shape";

export type Tool = "line" | "box" | "door" | "patrol" | "erase";
export type Stuff = Material | "floor";
export type Drawing = { tool: Tool; stuff: Stuff };
export type Eyes = { fieldOfView: number; range: number };

/** The end of a range's slider. */
export const UNLIMITED_RANGE = 41;

/** What the visitor has chosen. Lengths are in paces, so that they suit any level. */
export class Settings {
  readonly drawing: Drawing = { tool: "line", stuff: "wall" };
  readonly sight = { fieldOfView: 240, range: UNLIMITED_RANGE, crouches: false };
  readonly guard = {
    fieldOfView: 100,
    range: 18,
    speed: 3,
    strategy: "STRATEGY_LOOKAHEAD",
    hiders: 16,
    hiderSpeed: 4,
    roams: true,
    crouches: false,
  };
  readonly thief = {
    fieldOfView: 80,
    range: 11,
    speed: 5,
    seekers: 3,
    seekerSpeed: 2.5,
    tactic: "TACTIC_SWEEP",
    knowsMap: true,
    noticesGradually: true,
    crouches: false,
  };
  readonly analysis = {
    fieldOfView: 360,
    range: UNLIMITED_RANGE,
    speed: 3,
    hiderSpeed: 1,
    crouches: false,
    strategy: "STRATEGY_LOOKAHEAD",
  };
}

export function coneOf({ fieldOfView, range }: Eyes, { pace }: Level): Cone {
  return { fieldOfView, range: range < UNLIMITED_RANGE ? range * pace : undefined };
}

export function stanceOf({ crouches }: { crouches: boolean }): Stance {
  return crouches ? "STANCE_CROUCHING" : "STANCE_STANDING";
}
