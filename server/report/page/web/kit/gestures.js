// Turns the mouse, touches and keys on a map into moves of its camera.

/** @import {Point} from "./types.js" */

/**
 * @typedef {object} Steerable
 * @property {(from: Point, to: Point, factor?: number) => void} move
 * @property {(factor: number, pixel?: Point) => void} zoomBy
 * @property {() => void} showAll
 * @property {(pixel: Point | undefined) => void} point
 */

const KEY_PAN = 60;
/** @type {Record<string, Point | undefined>} */
const PANS_BY_KEY = {
  ArrowLeft: { x: KEY_PAN, y: 0 },
  ArrowRight: { x: -KEY_PAN, y: 0 },
  ArrowUp: { x: 0, y: KEY_PAN },
  ArrowDown: { x: 0, y: -KEY_PAN },
};

/**
 * The middle of the fingers, and how far apart they are.
 * @param {Map<number, Point>} held
 */
export function gripOf(held) {
  const [a, b = a] = held.values();
  const middle = { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 };
  return { middle, spread: Math.max(Math.hypot(a.x - b.x, a.y - b.y), 1) };
}

/**
 * @param {HTMLElement} surface
 * @param {MouseEvent} event
 */
export function pixelIn(surface, { clientX, clientY }) {
  const { left, top } = surface.getBoundingClientRect();
  return { x: clientX - left, y: clientY - top };
}

/** @param {WheelEvent} event */
export function wheelPixels({ deltaY, deltaMode }) {
  return deltaY * (deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
}

/**
 * @param {HTMLElement} surface
 * @param {Steerable} map
 */
export function attachGestures(surface, map) {
  /** @type {Map<number, Point>} */
  const held = new Map();
  /** @param {MouseEvent} event */
  const pixelOf = (event) => pixelIn(surface, event);

  surface.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    surface.setPointerCapture(event.pointerId);
    held.set(event.pointerId, pixelOf(event));
    map.point(pixelOf(event));
  });
  surface.addEventListener("pointermove", (event) => {
    if (held.has(event.pointerId)) {
      const before = gripOf(held);
      const after = gripOf(held.set(event.pointerId, pixelOf(event)));
      map.move(before.middle, after.middle, after.spread / before.spread);
    }
    map.point(pixelOf(event));
  });
  surface.addEventListener("pointerup", (event) => held.delete(event.pointerId));
  surface.addEventListener("pointercancel", (event) => held.delete(event.pointerId));
  surface.addEventListener("pointerleave", (event) => {
    // A tap's reading stays, since a finger cannot hover.
    if (event.pointerType !== "touch") map.point(undefined);
  });
  surface.addEventListener("dblclick", (event) => map.zoomBy(2, pixelOf(event)));

  /** @param {WheelEvent} event */
  const onWheel = (event) => {
    // Until the map is taken in hand, the wheel scrolls the page past it.
    if (!event.ctrlKey && !event.metaKey && document.activeElement !== surface) return;
    event.preventDefault();
    map.move(pixelOf(event), pixelOf(event), 2 ** (-wheelPixels(event) / 300));
  };
  surface.addEventListener("wheel", onWheel, { passive: false });

  surface.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const pan = PANS_BY_KEY[event.key];
    if (pan) map.move({ x: 0, y: 0 }, pan);
    else if (event.key === "+" || event.key === "=") map.zoomBy(2);
    else if (event.key === "-") map.zoomBy(0.5);
    else if (event.key === "0") map.showAll();
    else return;
    event.preventDefault();
  });
}
