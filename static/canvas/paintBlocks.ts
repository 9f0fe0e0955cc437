/** Draws blocks of tiles, and the heat maps of their synapses. */

import { t } from "../text/catalogue";
import { type Bundle, blocksOf, inFocus, type Part, TILE } from "./blocks";
import { boxAround, centreOf, grown, plus } from "./geometry";
import { largestOf, newSheet, paintPicture, pictureOf } from "./heat";
import { write } from "./lettering";
import type { Look } from "./paint";
import { arrow, fill, type Pen, roundedBox, stroke } from "./pen";
import type { Scene } from "./scene";

const TITLE_PIXELS = 13;

/** Larger heat maps are kept from one frame of an animation or a drag to the next. */
const MOST_PIXELS_REDRAWN = 2000;
const kept = new WeakMap<Bundle, { weights: number[]; ink: string; sheet: Pen }>();

function heatMapOf(bundle: Bundle, { palette, weights }: Look): HTMLCanvasElement {
  const [{ columns, rows, synapses }, last] = [bundle, kept.get(bundle)];
  if (last?.weights === weights && last.ink === palette.positive) return last.sheet.canvas;
  const sheet = synapses.length > MOST_PIXELS_REDRAWN ? (last?.sheet ?? newSheet()) : undefined;
  if (sheet) kept.set(bundle, { weights, ink: palette.positive, sheet });
  // Reading an array at −1 is far slower than the test.
  const weightAt = (pixel: number) => {
    const synapse = synapses[pixel] as number;
    return synapse < 0 ? 0 : (weights[synapse] ?? 0);
  };
  const most = largestOf(synapses.length, weightAt) || 1;
  return pictureOf(palette, { columns, rows, valueAt: (pixel) => weightAt(pixel) / most }, sheet);
}

function paintHeatMap(pen: Pen, bundle: Bundle, look: Look): void {
  const [{ box, columns, rows, synapses }, { palette, scale, glows }] = [bundle, look];
  roundedBox(pen, box, 0);
  fill(pen, palette.panel);
  paintPicture(pen, heatMapOf(bundle, look), box);
  stroke(pen, palette.zero, 1 / scale);
  for (const [lit, ink] of glows.size < 50 ? glows : []) {
    const pixel = typeof lit === "number" ? synapses.indexOf(lit) : -1;
    if (pixel < 0) continue;
    const [width, height] = [box.width / columns, box.height / rows];
    roundedBox(
      pen,
      grown(
        { ...plus(box, (pixel % columns) * width, Math.floor(pixel / columns) * height), width, height },
        2 / scale,
      ),
      0,
    );
    stroke(pen, palette[ink], 2 / scale);
  }
}

function titleOf({ cells }: Part): string {
  const count = t(cells[0]?.kind === "neuron" ? "block.neurons" : "block.sensors", { count: cells.length });
  const name = cells[0]?.group ?? "";
  return /^(\d*|[a-z])$/.test(name) ? count : name;
}

/** A title can be wider than its block, so one at the canvas's edge moves in: "99 sensors" must not read "9". */
function paintTitle(pen: Pen, group: Part, palette: Look["palette"], size: number): void {
  const [text, at] = [titleOf(group), plus(centreOf(group.box), 0, group.box.height / 2 + size * 0.8)];
  const { a: zoom, e: shift } = pen.getTransform();
  const [left, right, half] = [-shift / zoom, (pen.canvas.width - shift) / zoom, 0.28 * size * text.length];
  const x = at.x < left || at.x > right ? at.x : Math.min(Math.max(at.x, left + half), right - half);
  write(pen, palette, [{ text, ink: "muted" }], { ...at, x }, size);
}

function paintGroup(pen: Pen, group: Part, { palette, scale, values, glows }: Look, hasTitle: boolean): void {
  const { cells, box } = group;
  roundedBox(pen, box, 8);
  fill(pen, palette.panel);
  stroke(pen, palette.ink, Math.max(2, 1 / scale));
  const most = Math.max(
    1,
    largestOf(cells.length, (place) => values?.get(cells[place]?.id ?? "") ?? 0),
  );
  const side = TILE - (scale * TILE > 8 ? 3 : 0);
  for (const { id, position, pixel } of cells) {
    const value = values?.get(id) ?? 0;
    pen.globalAlpha = value ? 0.08 + (0.92 * Math.abs(value)) / most : 1;
    // In a picture, what is off is the ground.
    if (pixel && value < 0) pen.globalAlpha *= 0.35;
    pen.fillStyle = palette[value > 0 ? "positive" : value < 0 ? "negative" : "fill"];
    pen.fillRect(position.x - side / 2, position.y - side / 2, side, side);
  }
  pen.globalAlpha = 1;
  const lit = cells.filter(
    ({ id }) => glows.has(id) && (glows.get(id) !== "accent-soft" || glows.size === 1),
  );
  for (const { id, position } of lit.length === cells.length ? lit.slice(0, 1) : lit) {
    roundedBox(pen, lit.length === cells.length ? box : boxAround(position, TILE + 2 / scale), 0);
    stroke(pen, palette[glows.get(id) === "wrong" ? "wrong" : "accent"], 2.5 / scale);
  }
  if (hasTitle) paintTitle(pen, group, palette, Math.max(24, TITLE_PIXELS / scale));
}

export function paintBlocks(pen: Pen, scene: Scene, look: Look): void {
  const { groups, bundles } = blocksOf(scene.network);
  for (const { path, isDelayed, isTwoWay } of bundles) {
    const width = Math.max(3, 1.3 / look.scale);
    pen.globalAlpha = 0.6;
    arrow(pen, path, look.palette.zero, width, isDelayed ? [width, 2 * width] : [], isTwoWay);
  }
  pen.globalAlpha = 1;
  for (const bundle of bundles) paintHeatMap(pen, inFocus(bundle, look.focus?.neuron), look);
  for (const group of groups) paintGroup(pen, group, look, scene.textSize > 0);
}
