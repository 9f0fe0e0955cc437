import { contours } from "d3-contour";
import type { Plane, Range } from "./Plot";

/** The outline of where a square grid of heights, spread evenly over the ranges, reaches a level. */
export function outlineAbove(heights: number[], level: number, x: Range, y: Range, plane: Plane): string {
  const size = Math.round(Math.sqrt(heights.length));
  const along = ([from, to]: Range, place: number) => from + ((place - 0.5) / (size - 1)) * (to - from);
  return contours()
    .size([size, size])
    .contour(heights, level)
    .coordinates.flat()
    .map(
      (ring) =>
        `${plane.path(ring.map(([across = 0, up = 0]) => ({ x: along(x, across), y: along(y, up) })))}Z`,
    )
    .join("");
}

export const evenly = ([from, to]: Range, count: number): number[] =>
  Array.from({ length: count }, (_, place) => from + (place / (count - 1)) * (to - from));
