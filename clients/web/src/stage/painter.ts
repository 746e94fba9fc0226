import type { Point } from "../api/messages";
import type { Camera } from "./camera";
import { faded, type Palette } from "./palette";

const LONGEST_LABEL = 32;

/** Paints a canvas once. Places are in the level's plane; widths and radii are in pixels. */
export class Painter {
  readonly context: CanvasRenderingContext2D;
  readonly camera: Camera;
  readonly colours: Palette;

  /** The canvas is cleared. */
  constructor(canvas: HTMLCanvasElement, camera: Camera, colours: Palette) {
    const width = Math.round(camera.width * devicePixelRatio);
    const height = Math.round(camera.height * devicePixelRatio);
    if (canvas.width !== width) canvas.width = width;
    if (canvas.height !== height) canvas.height = height;
    this.context = canvas.getContext("2d") as CanvasRenderingContext2D;
    this.context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    this.context.clearRect(0, 0, camera.width + 1, camera.height + 1);
    this.context.lineJoin = this.context.lineCap = "round";
    this.camera = camera;
    this.colours = colours;
  }

  /** In pixels, since a canvas's own transform is too coarse for places far from the origin. */
  path(lines: Point[][]): Path2D {
    const path = new Path2D();
    for (const line of lines) {
      for (let i = 0; i < line.length; i++) {
        const { x, y } = this.camera.toScreen(line[i]);
        if (i === 0) path.moveTo(x, y);
        else path.lineTo(x, y);
      }
    }
    return path;
  }

  circle(place: Point, radius: number): Path2D {
    return this.arc(place, radius, 0, 2 * Math.PI);
  }

  /** Clockwise on the screen, in radians from the right. */
  arc(place: Point, radius: number, from: number, to: number): Path2D {
    const { x, y } = this.camera.toScreen(place);
    const path = new Path2D();
    path.arc(x, y, radius, from, to);
    return path;
  }

  fill(path: Path2D, paint: string | CanvasGradient): void {
    this.context.fillStyle = paint;
    this.context.fill(path);
  }

  stroke(path: Path2D, colour: string, width: number, dashes: number[] = []): void {
    this.context.strokeStyle = colour;
    this.context.lineWidth = width;
    this.context.setLineDash(dashes);
    this.context.stroke(path);
  }

  /** Paint that fades from a place outwards. */
  glow(place: Point, radius: number, colour: string, opacities: number[]): CanvasGradient {
    const { x, y } = this.camera.toScreen(place);
    const gradient = this.context.createRadialGradient(x, y, 0, x, y, radius);
    for (const [i, opacity] of opacities.entries()) {
      gradient.addColorStop(i / (opacities.length - 1), faded(colour, opacity));
    }
    return gradient;
  }

  /** Lays an image whose first pixel has its lowest corner at `corner`. */
  lay(image: HTMLCanvasElement, corner: Point, cellSize: number, isSmooth: boolean): void {
    const { context, camera } = this;
    const { x, y } = camera.toScreen(corner);
    const size = cellSize * camera.scale;
    context.save();
    context.transform(size, 0, 0, size * camera.ySign, x, y);
    context.imageSmoothingEnabled = isSmooth || size < 1;
    context.drawImage(image, 0, 0);
    context.restore();
  }

  /** A pill of text, `lift` pixels above a place. */
  label(place: Point, text: string, colour: string, lift: number): void {
    const { context } = this;
    const shown = text.length > LONGEST_LABEL ? `${text.slice(0, LONGEST_LABEL)}…` : text;
    const { x, y } = this.camera.toScreen(place);
    context.font = "600 11px Inter, system-ui, sans-serif";
    const width = Math.max(context.measureText(shown).width + 12, 18);
    const pill = new Path2D();
    pill.roundRect(x - width / 2, y - lift - 9, width, 18, 9);
    this.fill(pill, colour);
    context.fillStyle = this.colours.paper;
    context.textAlign = "center";
    context.textBaseline = "middle";
    context.fillText(shown, x, y - lift + 0.5);
  }
}
