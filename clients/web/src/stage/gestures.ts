// Turns the mouse and touches into taps, drags and moves of the camera. All is in pixels.

import type { Point } from "../api/messages";
import { gripOf, pixelIn, wheelPixels } from "../kit";
import { distance } from "../level/geometry";

export interface Drag {
  move(point: Point): void;
  drop?(point: Point): void;
  cancel?(): void;
}

export interface Touchable {
  /** Nothing, if a drag from there should pan. */
  grab(pixel: Point): Drag | undefined;
  tap(pixel: Point): void;
  hover(pixel: Point | undefined): void;
  moveCamera(from: Point, to: Point, factor?: number): void;
}

const TAP_SLACK = 5;

export function attachGestures(surface: HTMLElement, target: Touchable): void {
  const held = new Map<number, Point>();
  // Where the press began, for as long as it may be a tap.
  let tapStart: Point | undefined;
  let drag: Drag | undefined;
  const pixelOf = (event: MouseEvent) => pixelIn(surface, event);
  const giveUp = () => {
    drag?.cancel?.();
    drag = tapStart = undefined;
  };

  surface.addEventListener("pointerdown", (event) => {
    surface.setPointerCapture(event.pointerId);
    held.set(event.pointerId, pixelOf(event));
    giveUp();
    if (held.size === 1 && event.button === 0 && !event.shiftKey) tapStart = pixelOf(event);
  });
  surface.addEventListener("pointermove", (event) => {
    const pixel = pixelOf(event);
    if (tapStart && distance(tapStart, pixel) > TAP_SLACK) {
      drag = target.grab(tapStart);
      tapStart = undefined;
    }
    if (drag) {
      drag.move(pixel);
    } else if (held.has(event.pointerId) && !tapStart) {
      const before = gripOf(held);
      const after = gripOf(held.set(event.pointerId, pixel));
      target.moveCamera(before.middle, after.middle, after.spread / before.spread);
    }
    target.hover(pixel);
  });
  surface.addEventListener("pointerup", (event) => {
    held.delete(event.pointerId);
    if (tapStart) target.tap(tapStart);
    drag?.drop?.(pixelOf(event));
    drag = tapStart = undefined;
  });
  surface.addEventListener("pointercancel", (event) => {
    held.delete(event.pointerId);
    giveUp();
  });
  surface.addEventListener("pointerleave", () => target.hover(undefined));
  surface.addEventListener("contextmenu", (event) => event.preventDefault());

  const onWheel = (event: WheelEvent) => {
    event.preventDefault();
    const pixels = wheelPixels(event);
    // A pinch on a trackpad comes as a slow wheel with Ctrl.
    target.moveCamera(pixelOf(event), pixelOf(event), 2 ** (-pixels / (event.ctrlKey ? 100 : 400)));
  };
  surface.addEventListener("wheel", onWheel, { passive: false });
}
