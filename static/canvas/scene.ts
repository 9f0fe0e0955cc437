/** The diagram as a list of things to draw, point at and read out. */

import type { Cell, Network, Point } from "../api/types";
import { isStepped, thetaOf } from "../editing/activations";
import { leadsInto, sensorsOf } from "../editing/network";
import { earlierValues, type Frame } from "../state/frame";
import type { Target } from "../state/selection";
import { n } from "../text/catalogue";
import type { Names } from "../text/notation";
import { blocksOf, isTile, TILE } from "./blocks";
import { contextsOf } from "./contexts";
import { type Box, boxAround, centreOf, enclosing, plus } from "./geometry";
import { placeLabels } from "./labels";
import { measure, type Run, signRuns } from "./lettering";
import { LOOK } from "./look";
import { inkOf } from "./palette";
import { drawnSynapses, RADIUS, radiusOf } from "./routes";
import { unitsOf } from "./units";

export interface Text {
  runs: Run[];
  box: Box;
  cell: string;
  /** Where it is not the scene's. */
  size?: number;
  target?: Target;
}

export interface Label {
  index: number;
  runs: Run[];
  box: Box;
  isChanged: boolean;
}

export interface Scene {
  network: Network;
  paths: Point[][];
  /** The synapses that have a path. */
  drawn: number[];
  outputArrows: { cell: string; path: Point[]; isTwoWay?: boolean }[];
  texts: Text[];
  labels: Label[];
  textSize: number;
  labelSize: number;
}

export interface Setting {
  network: Network;
  paths: Point[][];
  frame: Frame;
  names: Names;
  textSize: number;
  labelSize: number;
  /** The size at which a label can be read at this zoom. */
  legibleSize: number;
  /** Whether neurons show Σ and their activation, rather than their name. */
  isSplit: boolean;
  /** A large network seen from afar has no room for names and values. */
  isCaptioned: boolean;
  /** Where nobody follows every number, only the neuron in focus shows its weights and its net input. */
  isBrief: boolean;
  focused: string | null;
}

const { most: MOST_LABELS, mostBrief: MOST_BRIEF_LABELS } = LOOK.label;
const { mostNamedTiles: MOST_NAMED_TILES, tileText: TILE_TEXT } = LOOK.block;
const { output: OUTPUT_ARROW, unit: UNIT_ARROW } = LOOK.arrow;
/** Neurons this close have no room for captions between them. */
const PACKED = LOOK.text.packed;
const MOST_NAMED_LABELS = 16;

export const cellBox = (cell: Cell): Box => boxAround(cell.position, 2 * radiusOf(cell));
export const handleOf = (cell: Cell): Point => plus(cell.position, radiusOf(cell) + 6, 0);
const valueRun = (value: number): Run => ({ text: n(value), style: "bold", ink: inkOf(value) });

/** Text that starts `gap` to the right of a point or, if that is negative, ends to its left. */
function besides(cell: string, position: Point, runs: Run[], size: number, gap: number): Text {
  const width = measure(runs, size);
  return {
    runs,
    cell,
    size,
    box: boxAround(plus(position, gap + (Math.sign(gap) * width) / 2, 0), width, size * 1.3),
  };
}

const hasNeighbourBelowOrAbove = ({ id, position }: Cell, { cells }: Network): boolean =>
  cells.some(
    (other) =>
      other.id !== id && other.position.x === position.x && Math.abs(other.position.y - position.y) <= PACKED,
  );

function captions(
  cell: Cell,
  isOutput: boolean,
  { network, paths, frame, names, textSize, isSplit, isBrief, focused }: Setting,
): Text[] {
  const { id, position } = cell;
  const [reach, line] = [RADIUS[cell.kind] + 12, textSize * 1.3];
  const texts: Text[] = [];
  /** `side` is -1 for text that ends at x, 0 for centred and 1 for text that starts there. */
  const put = (runs: Run[], x: number, y: number, side: number, target?: Target) => {
    const width = Math.max(measure(runs, textSize), target ? line : 0);
    texts.push({
      runs,
      cell: id,
      target,
      box: boxAround(plus(position, x + (side * width) / 2, y), width, line),
    });
  };
  const name = signRuns(names.cell(id));
  const value = cell.kind === "dummy" ? 1 : frame.values.get(id);
  const fitsInside = measure(name, textSize) <= 1.7 * RADIUS[cell.kind];
  if (cell.kind !== "neuron") {
    const raw =
      cell.kind === "sensor" && cell.scale ? frame.inputs[sensorsOf(network).indexOf(id)] : undefined;
    const isNamedInLine = !fitsInside && isBrief && hasNeighbourBelowOrAbove(cell, network);
    if (!isNamedInLine) put(name, 0, fitsInside ? 0 : reach + line / 4, 0);
    else put(name, -reach, -line, -1);
    if (value !== undefined)
      put(
        [...(raw === undefined ? [] : [{ text: `${n(raw)} → `, ink: "muted" } as const]), valueRun(value)],
        -reach,
        0,
        -1,
        cell.kind === "sensor" ? { kind: "input", id } : undefined,
      );
    return texts;
  }
  const equation = (quantity: "net" | "theta" | "target" | "delta", number: number): Run[] => [
    ...signRuns(names.quantity({ name: quantity, cell: id })),
    { text: ` = ${n(number)}` },
  ];
  const [net, target, theta] = [frame.nets.get(id), frame.targets.get(id), thetaOf(cell)];
  const outward = unitsOf(network).get(id);
  if (outward) {
    put(name, 0, value === undefined ? 0 : -0.42 * line, 0);
    if (value !== undefined) put([valueRun(Number(value.toPrecision(3)))], 0, 0.45 * line, 0);
    const away = reach + (cell.input ? UNIT_ARROW : 0);
    const side = Math.abs(outward.x) < 0.3 ? 0 : Math.sign(outward.x);
    const lines = [
      theta ? equation("theta", theta) : null,
      net === undefined ? null : equation("net", net),
    ].filter((runs) => runs !== null);
    for (const [row, runs] of lines.entries())
      put(runs, away * outward.x, (away + line / 2) * outward.y + (outward.y < 0 ? -row : row) * line, side);
    return texts;
  }
  const delta = frame.deltas.get(id);
  const below = [
    theta ? equation("theta", theta) : null,
    net === undefined || (isBrief && focused !== id) ? null : equation("net", net),
    delta === undefined ? null : equation("delta", delta).map((run): Run => ({ ...run, ink: "accent" })),
  ];
  const isPacked = isBrief && hasNeighbourBelowOrAbove(cell, network);
  for (const [row, runs] of below.filter((runs) => runs !== null).entries()) {
    if (!isPacked) put(runs, 0, reach + line * (row + 0.3), 0);
    else if (focused === id && !isOutput) put(runs, reach, line * (row + 1), 1);
  }
  if (!isSplit && fitsInside) put(name, 0, 0, 0);
  const result = value === undefined ? name : [...name, { text: " = " }, valueRun(value)];
  // A self-connection leaves from the top right.
  const hasLoop =
    paths[network.synapses.findIndex(({ source, target }) => source === id && target === id)]?.length;
  if (isOutput) put(result, reach + OUTPUT_ARROW, 0, 1);
  else if (!isPacked) put(result, 0, -reach - line * 0.3, (hasLoop ?? 0) > 2 ? -1 : 0);
  else if (focused === id) put(result, reach, 0, 1);
  if (isOutput && target !== undefined) {
    const isJudged = isStepped(cell.activation.kind) && value !== undefined;
    const ink = isJudged ? (value === target ? "right" : "wrong") : "muted";
    const mark = isJudged ? [{ text: value === target ? " ✓" : " ✗" }] : [];
    put(
      [...equation("target", target), ...mark].map((run): Run => ({ ...run, ink })),
      reach + OUTPUT_ARROW,
      line,
      1,
    );
  }
  return texts;
}

function contextCaptions({ network, frame, names, textSize }: Setting): Text[] {
  const contexts = [...contextsOf(network).values()];
  const earlier = contexts.length ? earlierValues(frame) : new Map<string, number>();
  return contexts.map(({ id, position }) => {
    const value = earlier.get(id);
    const runs = [...signRuns(names.cell(id)), { text: "(t − 1)" }];
    if (value !== undefined) runs.push({ text: " = " }, valueRun(value));
    return besides(id, position, runs, textSize, -RADIUS.sensor - 12);
  });
}

/** A short column of tiles has room for each one's name and value. */
function tileCaptions({ network, frame, names }: Setting): Text[] {
  const strips = blocksOf(network).groups.filter(
    ({ columns, cells }) => columns === 1 && cells.length <= MOST_NAMED_TILES,
  );
  return strips.flatMap(({ cells }) =>
    cells.map(({ id, kind, position }) => {
      const value = frame.values.get(id);
      const runs = [
        ...signRuns(names.cell(id)),
        ...(value === undefined ? [] : [{ text: ": " }, valueRun(value)]),
      ];
      return besides(id, position, runs, TILE_TEXT, kind === "neuron" ? TILE : -TILE);
    }),
  );
}

/** 0 shows the name and the change, 1 leaves out the change, and 2 is the bare number. */
function labelRuns(index: number, brevity: number, { frame, names, network }: Setting): Run[] {
  const [weight = 0, before = 0] = [frame.weights[index], frame.before[index]];
  return [
    ...(brevity < 2 ? [...signRuns(names.weight(index)), { text: "  " }] : []),
    ...(brevity < 1 && weight !== before ? [{ text: `${n(before)} → `, ink: "muted" } as const] : []),
    valueRun(weight),
    ...(network.synapses[index]?.frozen ? [{ text: " ∗", ink: "muted" } as const] : []),
  ];
}

function weightLabels(setting: Setting, obstacles: Box[]): Pick<Scene, "labels" | "labelSize"> {
  const { network, paths, frame, focused, labelSize, legibleSize } = setting;
  const all = drawnSynapses(network);
  const place = (indices: number[], brevity: number, size = labelSize) => {
    const [across, height] = size > labelSize ? [0.7, 1.35] : [1.2, 1.7];
    const runs = indices.map((index) => labelRuns(index, brevity, setting));
    const wishes = indices.map((index, at) => ({
      path: paths[index] as Point[],
      width: measure(runs[at] as Run[], size) + size * across,
      height: size * height,
      isBare: size > labelSize,
    }));
    return placeLabels(wishes, obstacles).flatMap((box, at): Label[] => {
      const index = indices[at] as number;
      return box
        ? [{ index, box, runs: runs[at] as Run[], isChanged: frame.weights[index] !== frame.before[index] }]
        : [];
    });
  };
  const wanted = focused === null ? all : all.filter((index) => leadsInto(network.synapses[index], focused));
  let labels: Label[] = [];
  if (wanted.length > (setting.isBrief && focused === null ? MOST_BRIEF_LABELS : MOST_LABELS))
    return { labels, labelSize };
  // On a phone, a bare number that can be read is worth more than a named one that cannot.
  for (const size of wanted.length > MOST_NAMED_LABELS ? [] : [legibleSize, 0.85 * legibleSize]) {
    const bare = size > 1.15 * labelSize ? place(wanted, 2, size) : [];
    if (bare.length && bare.length === wanted.length) return { labels: bare, labelSize: size };
  }
  for (
    let brevity = wanted.length > MOST_NAMED_LABELS ? 2 : 0;
    brevity <= 2 && labels.length < wanted.length;
    brevity++
  ) {
    labels = place(wanted, brevity);
  }
  return { labels, labelSize };
}

/** With the input arrows of units. One that is both has two heads. */
export function outputArrowsOf(network: Network): Scene["outputArrows"] {
  const outputs = new Set(network.outputs);
  return network.cells.flatMap((cell): Scene["outputArrows"] => {
    const [{ id, position }, outward] = [cell, unitsOf(network).get(cell.id)];
    if (outward && cell.kind === "neuron" && cell.input) {
      const path = [UNIT_ARROW + LOOK.route.gap, LOOK.route.gap].map((gap) =>
        plus(position, (RADIUS.neuron + gap) * outward.x, (RADIUS.neuron + gap) * outward.y),
      );
      return [{ cell: id, path, isTwoWay: outputs.has(id) }];
    }
    if (!outputs.has(id) || isTile(cell)) return [];
    return [{ cell: id, path: [0, OUTPUT_ARROW].map((x) => plus(position, RADIUS.neuron + x, 0)) }];
  });
}

export function buildScene(setting: Setting): Scene {
  const { network, paths, textSize } = setting;
  const outputs = new Set(network.outputs);
  const whole = network.cells.filter((cell) => !isTile(cell));
  const captioned = setting.isCaptioned ? whole : [];
  const texts = [
    ...captioned.flatMap((cell) => captions(cell, outputs.has(cell.id), setting)),
    ...contextCaptions(setting),
    ...tileCaptions(setting),
  ];
  const obstacles = [
    ...[...whole, ...contextsOf(network).values()].map(cellBox),
    ...blocksOf(network).bundles.map(({ box }) => box),
    ...texts.map((text) => text.box),
  ];
  return {
    network,
    paths,
    drawn: drawnSynapses(network),
    outputArrows: outputArrowsOf(network),
    texts,
    textSize,
    ...weightLabels(setting, obstacles),
  };
}

/** All that a network takes up, with room for the numbers that may appear beside its cells. */
export function extentOf(network: Network, paths: Point[][], textSize: number): Box {
  const outputs = new Set(network.outputs);
  const neuronCount = network.cells.filter((cell) => cell.kind === "neuron").length;
  const { groups, bundles } = blocksOf(network);
  const blocks = [
    ...groups.flatMap(({ box, columns, cells }) => {
      const [title, isNamed] = [
        Math.max(50, box.height / 12),
        columns === 1 && cells.length <= MOST_NAMED_TILES,
      ];
      const below = boxAround(plus(box, box.width / 2, box.height + title / 2), 2.6 * title, title);
      return [box, below, boxAround(centreOf(box), isNamed ? 16 * TILE_TEXT : 0)];
    }),
    ...[...contextsOf(network).values()].map(({ position }) =>
      boxAround(plus(position, -4 * textSize, 0), 10 * textSize, 80),
    ),
    ...bundles.map(({ box }) => box),
  ];
  const rooms = network.cells
    .filter((cell) => !isTile(cell))
    .flatMap((cell): (Point | Box)[] => {
      const [reach, isNeuron] = [RADIUS[cell.kind] + 12, cell.kind === "neuron"];
      const outward = unitsOf(network).get(cell.id);
      if (outward) {
        const tip = plus(
          cell.position,
          (reach + UNIT_ARROW + 7.5 * textSize) * outward.x,
          (reach + UNIT_ARROW + 1.3 * textSize) * outward.y,
        );
        return [cellBox(cell), tip];
      }
      const right = outputs.has(cell.id)
        ? OUTPUT_ARROW + (5.2 + 0.45 * Math.min(24, cell.label?.length ?? 0)) * textSize
        : isNeuron
          ? textSize
          : 0;
      const lines =
        cell.kind === "neuron" ? (thetaOf(cell) || network.outputs.length < neuronCount ? 2.5 : 1.2) : 0;
      const above = isNeuron && !outputs.has(cell.id) ? 1.2 : 0;
      return [
        plus(
          cell.position,
          -reach - (cell.kind === "sensor" && cell.scale ? 7.4 : 2.4) * textSize,
          -reach - above * textSize,
        ),
        plus(cell.position, reach + right, reach + lines * textSize),
      ];
    });
  return enclosing([...blocks, ...rooms, ...paths.filter((path) => path.length > 2).flat()]);
}
