/** The scene of the open document, and what lights up in it. */

import { computed } from "@preact/signals";
import type { Point } from "../api/types";
import { keyOf, leadsInto, neuronsOf } from "../editing/network";
import { centred, mapsOf } from "../plots/slice";
import { frame, isUnfinished, problem } from "../state/frame";
import { preferences } from "../state/preferences";
import {
  draft,
  focusedNeuron,
  hovered,
  pendingSources,
  selectedIds,
  selectedKeys,
  type Target,
} from "../state/selection";
import { isTrainedOnData, names, structure } from "../state/stage";
import { blocksOf, inFocus, isTile, synapseAt } from "./blocks";
import { contains, distance, distanceToPath, grown } from "./geometry";
import { fontsLoaded } from "./lettering";
import { LOOK } from "./look";
import { type Glows, SMALLEST_LEGIBLE_TEXT } from "./paint";
import { drawnSynapses, isDense, radiusOf, routeSynapses } from "./routes";
import { buildScene, handleOf } from "./scene";
import { camera } from "./transform";

const FEW_CELLS = 40;
const { most: MOST_MAPS, points: MAP_POINTS } = LOOK.maps;

const draggedTo = computed(() => draft.value.positions);

export const placedNetwork = computed(() => {
  const [network, positions] = [structure.value, draggedTo.value];
  if (!positions) return network;
  return {
    ...network,
    cells: network.cells.map((cell) => ({ ...cell, position: positions.get(cell.id) ?? cell.position })),
  };
});

export const paths = computed(() => routeSynapses(placedNetwork.value));
/** Text shrinks less than the diagram does, so that it can still be read on a phone or from afar. */
export const textSizeAt = (scale: number): number =>
  Math.min(LOOK.text.largest, Math.max(LOOK.text.smallest, 2 * Math.round(7.5 / scale)));
export const textSize = computed(() => textSizeAt(camera.value.k));
export const isSplit = computed(() => preferences.neurons.chosen.value !== "named");

/** A network on paper keeps its Σ and f. One that is trained on a data set shows what each neuron has learnt. */
const mappedNeurons = computed(() => {
  const [chosen, network] = [preferences.neurons.chosen.value, structure.value];
  const neurons = neuronsOf(network).filter((neuron) => !isTile(neuron));
  const isWanted =
    chosen === "map" ||
    (chosen === "auto" && isTrainedOnData.value && !network.cells.some(({ pixel }) => pixel));
  return isWanted ? neurons.slice(0, MOST_MAPS) : [];
});
const grids = mapsOf(MAP_POINTS, () => mappedNeurons.value.map(({ id }) => id));

export const neuronMaps = computed(() => {
  const maps = new Map(Object.entries(grids.latest.value?.value ?? {}));
  return new Map(
    mappedNeurons.value.flatMap((neuron) =>
      maps.has(neuron.id) ? [[neuron.id, centred(maps.get(neuron.id) ?? [], neuron)]] : [],
    ),
  );
});

export const focus = computed(() => {
  const neuron = focusedNeuron.value;
  if (neuron === null || structure.value.cells.filter((cell) => cell.kind === "neuron").length < 2)
    return null;
  const sources = structure.value.synapses
    .filter((synapse) => leadsInto(synapse, neuron))
    .map(({ source, target }) => (target === neuron ? source : target));
  return sources.length ? { neuron, cells: new Set([neuron, ...sources]) } : null;
});

const legibleSize = computed(() => Math.max(0.9 * textSize.value, Math.ceil(11 / camera.value.k)));
/** The weights of a neuron in focus stay readable however far the view is zoomed out. */
const labelSize = computed(() => (focus.value ? legibleSize.value : 0.9 * textSize.value));

const isCaptioned = computed(
  () =>
    structure.value.cells.filter((cell) => !isTile(cell)).length <= FEW_CELLS ||
    textSize.value * camera.value.k >= SMALLEST_LEGIBLE_TEXT,
);

export const scene = computed(() => {
  fontsLoaded.value;
  return buildScene({
    network: placedNetwork.value,
    paths: paths.value,
    frame: frame.value,
    names: names.value,
    textSize: textSize.value,
    labelSize: labelSize.value,
    // A large network would be laid out again at each step of a zoom.
    legibleSize: structure.value.cells.length <= FEW_CELLS ? legibleSize.value : 0,
    isSplit: isSplit.value,
    isCaptioned: isCaptioned.value,
    isBrief: isTrainedOnData.value || structure.value.cells.some(isTile),
    focused: focus.value?.neuron ?? null,
  });
});

export const faults = computed((): Set<string | number> => {
  const fault = problem.value;
  return new Set(fault && !isUnfinished(fault) ? [...fault.cells, ...fault.synapses] : []);
});

export const glows = computed((): Glows => {
  const lit: Glows = new Map();
  for (const id of frame.value.active) lit.set(id, "accent-soft");
  for (const id of [...selectedIds.value, ...pendingSources.value]) lit.set(id, "accent");
  if (selectedKeys.value.size) {
    for (const [index, synapse] of structure.value.synapses.entries()) {
      if (selectedKeys.value.has(keyOf(synapse))) lit.set(index, "accent");
    }
  }
  const target = hovered.value;
  if (target) lit.set("id" in target ? target.id : target.index, "accent");
  for (const culprit of faults.value) lit.set(culprit, "wrong");
  return lit;
});

/** The cell that shows the handle from which a synapse can be dragged. */
export const handleCell = computed(() => {
  const target = hovered.value;
  const id = target?.kind === "cell" || target?.kind === "handle" ? target.id : null;
  return placedNetwork.value.cells.find((cell) => cell.id === id && !isTile(cell));
});

/** What lies at a point. `slack` is how far off a finger or a mouse may be. */
export function targetAt(point: Point, slack: number): Target | null {
  const { network, labels, texts } = scene.peek();
  const handled = handleCell.peek();
  if (handled && distance(handleOf(handled), point) < 11) return { kind: "handle", id: handled.id };
  const cellWithin = (margin: number) =>
    network.cells.findLast(
      (cell) =>
        distance(cell.position, point) <=
        radiusOf(cell) * (cell.kind === "sensor" || isTile(cell) ? 1.2 : 1) + margin,
    );
  const cell = cellWithin(0);
  if (cell) return { kind: "cell", id: cell.id };
  const label = labels.find(({ box }) => contains(box, point));
  if (label) return { kind: "weight", index: label.index };
  const input = texts.find(({ target, box }) => target && contains(grown(box, slack), point))?.target;
  if (input) return input;
  const nearCell = cellWithin(slack / 2);
  if (nearCell) return { kind: "cell", id: nearCell.id };
  let nearest: Target | null = null;
  let least = slack;
  for (const bundle of blocksOf(network).bundles) {
    const index = synapseAt(inFocus(bundle, focus.peek()?.neuron), point);
    if (index >= 0) return { kind: "synapse", index };
  }
  for (const index of drawnSynapses(network)) {
    if (isDense(network) && network.synapses[index]?.target !== focus.peek()?.neuron) continue;
    const gap = distanceToPath(paths.peek()[index] as Point[], point);
    if (gap < least) [nearest, least] = [{ kind: "synapse", index }, gap];
  }
  return nearest;
}
