/** The numbers on show at this moment. The diagram, the arithmetic and the plots all read them here. */

import { computed } from "@preact/signals";
import { api, call } from "../api/client";
import { remote } from "../api/remote";
import type { Line, Phase, Problem, TraceStep } from "../api/types";
import { takesInput, weightsOf, withWeights } from "../editing/network";
import { arithmeticOf } from "../editing/wire";
import { quantitiesIn } from "../text/expressions";
import { partFinder } from "./parts";
import { preferences } from "./preferences";
import { firstWeights, forwardPass, inputsAt, isProbing, probedRow, probeInputs } from "./probe";
import { currentRecall } from "./recall";
import { training } from "./run";
import { draft } from "./selection";
import { data, structure, targetKind, traits } from "./stage";
import { cursor, type Part } from "./work";

export type Progress = "done" | "now" | "later";
type ByCell = Map<string, number>;

export interface Frame {
  record?: TraceStep;
  phases: Phase[];
  progress: (phase: number, line: Line) => Progress;
  weights: number[];
  /** The weights before this step's update. */
  before: number[];
  /** By sensor, in the data's units. */
  inputs: number[];
  values: ByCell;
  nets: ByCell;
  targets: ByCell;
  deltas: ByCell;
  /** The neurons at work in the part that was shown last. */
  active: Set<string>;
  /** Those of them that have just summed their inputs. */
  summing: Set<string>;
  /** The data row on show, or -1. */
  row: number;
}

const WEIGHT_NAMES = ["weight", "bottom_up", "top_down"];

const byCell = (numbers: Record<string, number> = {}): ByCell => new Map(Object.entries(numbers));

const writtenWeights = computed(() => weightsOf(structure.value));

function probeFrame(): Frame {
  // The previous pass stays on show for the few milliseconds until the next, unless it has other cells.
  const answer = forwardPass.latest.value;
  const fits = answer?.question.size === structure.value.synapses.length;
  const result = fits ? answer.value?.[0] : undefined;
  const { record, part, values: states } = cursor.value;
  const { settles } = traits.value;
  const values = byCell(settles ? states : result?.values);
  const given = settles
    ? states && data.value.probes?.inputs[currentRecall.value?.probe ?? -1]
    : probeInputs.value;
  for (const [column, { id, kind, scale }] of structure.value.cells.filter(takesInput).entries())
    if (given && !scale && kind === "sensor") values.set(id, given[column] ?? 0);
  const known = record
    ? part
      ? record.weights_before
      : record.weights
    : (firstWeights.value ?? cursor.value.weights);
  const weights = known?.length === writtenWeights.value.length ? known : writtenWeights.value;
  // Targets in the data's units cannot stand beside scaled outputs.
  const isScaled = structure.value.cells.some((cell) => cell.kind === "neuron" && cell.scale);
  const wanted =
    (!isScaled && !settles && targetKind.value === "outputs" && data.value.targets[probedRow.value]) || [];
  return {
    phases: result?.phases ?? [],
    progress: () => "done",
    weights,
    before: weights,
    inputs: given ?? [],
    values,
    nets: byCell(result?.nets),
    targets: new Map(
      structure.value.outputs.slice(0, wanted.length).map((id, column) => [id, wanted[column] ?? 0]),
    ),
    deltas: new Map(),
    active: new Set(),
    summing: new Set(Object.keys(result?.nets ?? {})),
    row: settles ? -1 : probedRow.value,
  };
}

const summedIn = (lines: Line[]) =>
  Object.fromEntries(
    lines.flatMap(({ cell, result }) => (result.name === "net" ? [[cell, result.value ?? 0]] : [])),
  );

function stepFrame(record: TraceStep, part: Part | undefined): Frame {
  const phases = record.phases ?? [];
  const stride = preferences.stride.chosen.value;
  const by = part?.by ?? (stride === "neuron" ? stride : "phase");
  const partOf = partFinder(phases, by);
  const parts = phases.flatMap((phase, index) =>
    phase.lines.map((line) => ({ line, number: partOf(index, line) })),
  );
  const shown = part?.count ?? Math.max(0, ...parts.map(({ number }) => number));
  const frame: Frame = {
    record,
    phases,
    progress: (phase, line) =>
      partOf(phase, line) === shown ? "now" : partOf(phase, line) < shown ? "done" : "later",
    weights: part && record.probe === undefined ? [...record.weights] : record.weights,
    before: record.weights_before,
    inputs: inputsAt(record) ?? [],
    values: byCell(record.values),
    // Of a settling network's net inputs, only those just computed are up to date.
    nets: byCell(traits.value.settles ? summedIn(parts.map(({ line }) => line)) : record.nets),
    targets: byCell(record.targets),
    deltas: byCell(record.deltas),
    active: new Set(),
    summing: new Set(part || stride === by || traits.value.settles ? [] : Object.keys(record.nets)),
    row: record.probe === undefined ? record.example : -1,
  };
  for (const { line, number } of parts) {
    const { name, synapse = -1, time } = line.result;
    if (number === shown) frame.active.add(line.cell);
    if (number === shown && name === "net") frame.summing.add(line.cell);
    if (number <= shown) continue;
    if (line.was !== undefined) frame.values.set(line.cell, line.was);
    else if (WEIGHT_NAMES.includes(name) && line.assigns)
      frame.weights[synapse] = record.weights_before[synapse] ?? 0;
    else if (name === "net") frame.nets.delete(line.cell);
    else if (name === "value") frame.values.delete(line.cell);
    else if (name === "delta" && time === record.unrolled?.at(-1)?.time) frame.deltas.delete(line.cell);
    else if (name === "error") frame.targets.delete(line.cell);
  }
  return frame;
}

export const frame = computed((): Frame => {
  const { record, part } = cursor.value;
  const settled = record && !isProbing.value ? stepFrame(record, part) : probeFrame();
  const dragged = draft.value.network;
  if (!dragged) return settled;
  // The neurons' numbers belong to the old weights, so they wait for the drop.
  const weights = weightsOf(dragged);
  const values = new Map([...settled.values].filter(([id]) => !settled.nets.has(id)));
  return {
    ...settled,
    weights,
    before: weights,
    values,
    nets: new Map(),
    targets: new Map(),
    summing: new Set(),
  };
});

/** The network with the weights on show. */
export const shownNetwork = computed(
  () => draft.value.network ?? withWeights(structure.value, frame.value.weights),
);

const bareStructure = computed(() =>
  arithmeticOf(withWeights(structure.value, new Float64Array(structure.value.synapses.length))),
);

export const inspection = remote(
  () => bareStructure.value,
  (network) => call(() => api.POST("/api/v1/inspect", { body: { network } })),
);

/** What keeps the network from running or training. */
export const problem = computed((): Problem | null => {
  const run = training.fresh.value;
  const ofRun = run?.problem ?? run?.value?.problem ?? null;
  const isAtFault =
    ofRun?.change_step === undefined || (cursor.value.step === ofRun.change_step && !cursor.value.record);
  return forwardPass.fresh.value?.problem ?? (isAtFault ? ofRun : null);
});

/** These only mean that the drawing is not finished yet, and are told calmly. */
export const isUnfinished = ({ code }: Problem): boolean =>
  ["no_outputs", "no_data", "no_probes", "nothing_to_learn"].includes(code);

/** What the sources of delayed synapses were in the row before, as far as the arithmetic on show tells. */
export function earlierValues({ phases }: Frame): ByCell {
  const sums = phases.filter(({ kind }) => kind === "sum").flatMap(({ lines }) => lines);
  const carried = sums.flatMap(({ expression }) => quantitiesIn(expression));
  return new Map(
    carried.flatMap(({ name, cell = "", value = 0 }) => (name === "earlier" ? [[cell, value]] : [])),
  );
}

export const hasHiddenLayer = computed(() => inspection.latest.value?.value?.architecture === "multi_layer");
