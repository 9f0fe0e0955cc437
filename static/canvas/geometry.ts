import type { Point } from "../api/types";

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export const GRID = 20;

export const distance = (one: Point, other: Point): number => Math.hypot(one.x - other.x, one.y - other.y);
export const plus = (point: Point, x: number, y: number): Point => ({ x: point.x + x, y: point.y + y });
export const between = (from: Point, to: Point, share: number): Point =>
  plus(from, (to.x - from.x) * share, (to.y - from.y) * share);
export const snapped = ({ x, y }: Point, grid = GRID): Point => ({
  x: Math.round(x / grid) * grid + 0,
  y: Math.round(y / grid) * grid + 0,
});

export const boxAround = ({ x, y }: Point, width: number, height = width): Box => ({
  x: x - width / 2,
  y: y - height / 2,
  width,
  height,
});
export const centreOf = (box: Box): Point => plus(box, box.width / 2, box.height / 2);
export const grown = (box: Box, margin: number): Box =>
  boxAround(centreOf(box), box.width + 2 * margin, box.height + 2 * margin);
export const contains = (box: Box, { x, y }: Point): boolean =>
  x >= box.x && x <= box.x + box.width && y >= box.y && y <= box.y + box.height;
export const overlaps = (one: Box, other: Box): boolean =>
  one.x < other.x + other.width &&
  other.x < one.x + one.width &&
  one.y < other.y + other.height &&
  other.y < one.y + one.height;

export function enclosing(items: (Point & Partial<Box>)[]): Box {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { x, y, width = 0, height = 0 } of items) {
    [left, top, right, bottom] = [
      Math.min(left, x),
      Math.min(top, y),
      Math.max(right, x + width),
      Math.max(bottom, y + height),
    ];
  }
  return items.length
    ? { x: left, y: top, width: right - left, height: bottom - top }
    : boxAround({ x: 0, y: 0 }, 0);
}

/** The point that lies `share` of the way along a line through evenly spaced points. */
export function along(path: Point[], share: number): Point {
  const place = Math.min(share, 0.999999) * (path.length - 1);
  const index = Math.floor(place);
  return between(path[index] as Point, path[index + 1] as Point, place - index);
}

export function distanceToPath(path: Point[], point: Point): number {
  let least = Infinity;
  for (let index = 1; index < path.length; index++) {
    const [from, to] = [path[index - 1] as Point, path[index] as Point];
    const reach = (point.x - from.x) * (to.x - from.x) + (point.y - from.y) * (to.y - from.y);
    const share = Math.max(0, Math.min(1, reach / (distance(from, to) ** 2 || 1)));
    least = Math.min(least, distance(between(from, to, share), point));
  }
  return least;
}
