/**
 * Thousands of synapses as hairlines, summed into pixels. Stroking them would let one colour paint
 * over the other, and dashes would cost more than a frame.
 */

import type { Point } from "../api/types";
import { newSheet, rgbOf } from "./heat";

/** Ink and positions are whole numbers, which keeps the inner loop short. */
const FULL_INK = 256;
const MOST_INK = 4095;
const FADE_DELAY = 0.08;
const SUBPIXELS = 2 ** 16;
/** How opaque a pixel is for each amount of ink, shifted into a packed pixel's top byte. */
const OPACITIES = Uint32Array.from(
  { length: MOST_INK + 1 },
  (_, ink) => ((255 * ink) / (ink + 0.4 * FULL_INK)) << 24,
);

interface Sheet {
  pen: CanvasRenderingContext2D;
  /** What is drawn on it, and from where it is seen. */
  paths?: Point[][];
  weights?: number[];
  view?: string;
}

let [latest, earlier]: [Sheet, Sheet] = [{ pen: newSheet() }, { pen: newSheet() }];
let image = new ImageData(1, 1);
/** Two numbers for each pixel: positive ink, then negative ink. */
let inks = new Int32Array(2);

/** Add ink along a line, as far as it lies on the sheet. A negative line is dashed. */
function addLine(from: Point, to: Point, side: number, ink: number, phase: number): void {
  const { width, height } = image;
  const [dx, dy] = [to.x - from.x || 1e-9, to.y - from.y || 1e-9];
  const [left, right, top, bottom] = [
    -from.x / dx,
    (width - 1 - from.x) / dx,
    -from.y / dy,
    (height - 1 - from.y) / dy,
  ];
  const start = Math.max(0, Math.min(left, right), Math.min(top, bottom));
  const end = Math.min(1, Math.max(left, right), Math.max(top, bottom));
  const length = Math.max(Math.abs(dx), Math.abs(dy));
  const target = inks;
  const stepX = ((dx / length) * SUBPIXELS) | 0;
  const stepY = ((dy / length) * SUBPIXELS) | 0;
  let x = ((from.x + dx * start + 0.5) * SUBPIXELS) | 0;
  let y = ((from.y + dy * start + 0.5) * SUBPIXELS) | 0;
  const count = end > start ? ((end - start) * length) | 0 : 0;
  for (let done = 0; done < count; done++) {
    const place = (((y >> 16) * width + (x >> 16)) << 1) | side;
    if (!(side & ((done + phase) >> 3))) target[place] = ((target[place] as number) + ink) | 0;
    x = (x + stepX) | 0;
    y = (y + stepY) | 0;
  }
}

function develop(positive: number[], negative: number[]): void {
  const pixels = new Uint32Array(image.data.buffer);
  const source = inks;
  // A pixel's colour runs from the positive one to the negative one by its share of negative ink.
  const mixes = Uint32Array.from({ length: 65 }, (_, share) =>
    positive.reduce(
      (packed, value, channel) =>
        packed | ((value + (((negative[channel] as number) - value) * share) / 64) << (8 * channel)),
      0,
    ),
  );
  for (let pixel = 0; pixel < pixels.length; pixel++) {
    const below = source[2 * pixel + 1] as number;
    const total = (source[2 * pixel] as number) + below;
    pixels[pixel] = total
      ? (mixes[((64 * below) / total) | 0] as number) | (OPACITIES[Math.min(total, MOST_INK)] as number)
      : 0;
  }
}

function rasterise(paths: Point[][], weights: number[], { a, e, f }: DOMMatrix, colours: string[]): void {
  inks.fill(0);
  const [scale, left, top] = [a, e, f].map((value) => value / devicePixelRatio) as [number, number, number];
  const onSheet = ({ x, y }: Point) => ({ x: scale * x + left, y: scale * y + top });
  const most = weights.reduce((largest, weight) => Math.max(largest, Math.abs(weight)), 1e-300);
  // The more lines share the room, the fainter each is.
  const faintness = Math.min(1, Math.max(0.04, (2000 * scale) / paths.length ** 0.9));
  paths.forEach((path, index) => {
    const weight = weights[index] as number;
    // Half of a dashed line is missing, so the rest is twice as strong.
    const ink = Math.ceil(FULL_INK * faintness * (0.08 + Math.abs(weight) / most)) << Number(weight < 0);
    for (let piece = 1; piece < path.length; piece++) {
      addLine(
        onSheet(path[piece - 1] as Point),
        onSheet(path[piece] as Point),
        Number(weight < 0),
        ink,
        7 * index,
      );
    }
  });
  develop(rgbOf(colours[0] as string), rgbOf(colours[1] as string));
  Object.assign(latest.pen.canvas, { width: image.width, height: image.height });
  latest.pen.putImageData(image, 0, 0);
}

/** While `share` is below 1, the picture of the weights before these is still fading out. */
export function paintHairlines(
  pen: CanvasRenderingContext2D,
  paths: Point[][],
  weights: number[],
  share: number,
  colours: string[],
): void {
  // One pixel of a sheet is one CSS pixel, also on a dense screen.
  const [width, height] = [pen.canvas.width, pen.canvas.height].map(
    (side) => Math.ceil(side / devicePixelRatio) || 1,
  ) as [number, number];
  const view = String([pen.getTransform(), width, height, colours]);
  const isInPlace = (sheet: Sheet) => sheet.paths === paths && sheet.view === view;
  // A fade's first frames show the old picture anyway, and have the page's other panels to update.
  const waits = share < FADE_DELAY && isInPlace(latest) && latest.weights !== weights;
  if (!waits && (!isInPlace(latest) || latest.weights !== weights)) {
    if (image.width !== width || image.height !== height)
      [image, inks] = [new ImageData(width, height), new Int32Array(2 * width * height)];
    [latest, earlier] = [{ pen: earlier.pen, paths, weights, view }, latest];
    rasterise(paths, weights, pen.getTransform(), colours);
  }
  const layers: [Sheet, number][] =
    share < 1 && !waits && isInPlace(earlier)
      ? [
          [earlier, 1 - share],
          [latest, share],
        ]
      : [[latest, 1]];
  const strength = pen.globalAlpha;
  pen.save();
  pen.resetTransform();
  // Adding the two pictures fades them without a dip in between.
  pen.globalCompositeOperation = "lighter";
  for (const [sheet, opacity] of layers) {
    pen.globalAlpha = strength * opacity;
    pen.drawImage(sheet.pen.canvas, 0, 0, width * devicePixelRatio, height * devicePixelRatio);
  }
  pen.restore();
}
