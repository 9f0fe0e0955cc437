/** Finds each weight's label a spot on its arrow where it covers nothing else. */

import type { Point } from "../api/types";
import { along, type Box, boxAround, centreOf, contains, distanceToPath, grown, overlaps } from "./geometry";
import { LOOK } from "./look";

export interface Wish {
  path: Point[];
  width: number;
  height: number;
  /** Without a name, only its place says whose it is. */
  isBare?: boolean;
}

const { shares: SHARES, margin: MARGIN, attempts: ATTEMPTS } = LOOK.label;
/** In a label's heights. */
const BARE_MARGIN = 0.3;
const SAMPLES = Array.from({ length: 21 }, (_, index) => index / 20);

function candidates(wish: Wish, wishes: Wish[], obstacles: Box[]): Box[] {
  const others = wishes
    .filter((other) => other !== wish)
    .map(({ path }) => SAMPLES.map((share) => along(path, share)));
  // A label on a crossing could belong to either arrow, so spots that cover none come first.
  const crossings = (box: Box) =>
    others.filter((points) => points.some((point) => contains(box, point))).length;
  const doubt = (box: Box) =>
    others.reduce(
      (sum, points) => sum + Math.max(0, 1 - distanceToPath(points, centreOf(box)) / box.height),
      0,
    );
  return SHARES.map((share) => boxAround(along(wish.path, share), wish.width, wish.height))
    .filter((box) => !obstacles.some((obstacle) => overlaps(box, obstacle)))
    .map((box) => ({ box, cost: wish.isBare ? doubt(box) : crossings(box) }))
    .sort((one, other) => one.cost - other.cost)
    .map(({ box }) => box);
}

/** A box for each wish, or undefined where there is no room. */
export function placeLabels(wishes: Wish[], obstacles: Box[]): (Box | undefined)[] {
  const choices = wishes.map((wish) => candidates(wish, wishes, obstacles));
  // Bare numbers that touch would read as a list, and not as each one its arrow's.
  const roomy = wishes[0]?.isBare ? spread(choices, BARE_MARGIN * wishes[0].height) : undefined;
  return roomy?.every(Boolean) ? roomy : spread(choices, MARGIN);
}

function spread(choices: Box[][], margin: number): (Box | undefined)[] {
  let order = [...choices.keys()];
  let best = { boxes: [] as (Box | undefined)[], missing: Infinity };
  for (let attempt = 0; attempt < ATTEMPTS && best.missing; attempt++) {
    const boxes: (Box | undefined)[] = choices.map(() => undefined);
    for (const index of order) {
      boxes[index] = choices[index]?.find(
        (box) => !boxes.some((placed) => placed && overlaps(grown(box, margin), placed)),
      );
    }
    const missing = order.filter((index) => !boxes[index]);
    if (missing.length < best.missing) best = { boxes, missing: missing.length };
    // Those left out choose first next time.
    order = [...missing, ...order.filter((index) => boxes[index])];
  }
  return best.boxes;
}
