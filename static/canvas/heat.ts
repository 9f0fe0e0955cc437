/** Grids of numbers as pictures: blue for positive, orange for negative, clear for 0. */

import type { Box } from "./geometry";
import type { Palette } from "./palette";

export const newSheet = () => document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;
const scratch = newSheet();

export function rgbOf(colour: string): number[] {
  scratch.fillStyle = colour;
  return [1, 3, 5].map((start) => Number.parseInt(String(scratch.fillStyle).slice(start, start + 2), 16));
}

export const largestOf = (count: number, valueAt: (place: number) => number): number => {
  let largest = 0;
  for (let place = 0; place < count; place++) largest = Math.max(largest, Math.abs(valueAt(place)));
  return largest;
};

export interface Grid {
  columns: number;
  rows: number;
  /** From −1 to 1, row by row from the top. */
  valueAt: (place: number) => number;
}

/** A pixel for each number. The usual sheet is overwritten by the next call. */
export function pictureOf(
  palette: Palette,
  { columns, rows, valueAt }: Grid,
  sheet = scratch,
): HTMLCanvasElement {
  const [positive = 0, negative = 0] = [palette.positive, palette.negative].map((colour) =>
    rgbOf(colour).reduce((packed, channel, place) => packed | (channel << (8 * place)), 0),
  );
  const image = new ImageData(columns, rows);
  const pixels = new Uint32Array(image.data.buffer);
  for (let place = 0; place < pixels.length; place++) {
    const value = valueAt(place);
    pixels[place] = (value < 0 ? negative : positive) | ((255 * Math.min(1, Math.abs(value))) << 24);
  }
  Object.assign(sheet.canvas, { width: columns, height: rows });
  sheet.putImageData(image, 0, 0);
  return sheet.canvas;
}

export function paintPicture(
  pen: CanvasRenderingContext2D,
  picture: HTMLCanvasElement,
  box: Box,
  isSmooth = false,
): void {
  // Pixels smaller than the screen's are averaged, so that none is dropped.
  pen.imageSmoothingEnabled = isSmooth || (box.width / picture.width) * pen.getTransform().a < 1;
  pen.drawImage(picture, box.x, box.y, box.width, box.height);
}

export const paintGrid = (
  pen: CanvasRenderingContext2D,
  palette: Palette,
  box: Box,
  grid: Grid,
  isSmooth = false,
): void => paintPicture(pen, pictureOf(palette, grid), box, isSmooth);
