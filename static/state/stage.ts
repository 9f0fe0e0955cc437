/** The network, data and rule that are in force at the cursor, and the one way to edit them. */

import { computed, signal } from "@preact/signals";
import type { Cell, Doc, Network, Stage } from "../api/types";
import { hasOtherCentres, startingAsDrawn } from "../editing/centres";
import { rebind } from "../editing/data";
import { neuronsOf, weightsOf, withWeights } from "../editing/network";
import { changesUpTo, MOST_ROWS_ON_PAPER, recordEdit, restyle, stageAfter } from "../editing/timeline";
import { targetsOf, traitsOf } from "../editing/traits";
import { t } from "../text/catalogue";
import { Names } from "../text/notation";
import { notify } from "./notices";
import { preferences } from "./preferences";
import { commit, cursor, doc, START } from "./work";

export type RunSettings = Pick<Doc, "stop" | "seed" | "shuffle">;

const MOST_SYNAPSES_ON_PAPER = 30;

const stageNumber = computed(() => cursor.value.record?.stage ?? changesUpTo(doc.value, cursor.value.step));
const written = computed(() => stageAfter(doc.value, stageNumber.value));

// Each of these changes only when its own part does, which spares a step most of the page's work.
/** The cells and synapses. Its weights may be behind the run: see `current` and `frame`. */
export const structure = computed(() => written.value.network);
export const data = computed(() => written.value.data);
export const rule = computed(() => written.value.rule);
export const traits = computed(() => traitsOf(rule.value));
export const targetKind = computed(() => targetsOf({ network: structure.value, rule: rule.value }));
/** Whether a probe also sets the outputs, as a BAM's may. */
export const startsFromTargets = computed(
  () => !!rule.value && "first_layer" in rule.value && rule.value.first_layer === "outputs",
);
/** Whether the lesson is small enough to be worked by hand. */
export const isOnPaper = computed(
  () =>
    data.value.inputs.length <= MOST_ROWS_ON_PAPER &&
    structure.value.synapses.length <= MOST_SYNAPSES_ON_PAPER,
);
export const isTrainedOnData = computed(
  () =>
    data.value.inputs.length > MOST_ROWS_ON_PAPER &&
    neuronsOf(structure.value).length > structure.value.outputs.length,
);
export const names = computed(
  () => new Names(structure.value, preferences.notation.chosen.value, rule.value?.kind),
);

/** The stage with the weights that an edit would go on from. An unfinished step has changed none yet. */
export const current = computed((): Stage => {
  const { record, part, weights } = cursor.value;
  const now = record ? (part ? record.weights_before : record.weights) : weights;
  return {
    network: now ? withWeights(structure.value, now) : structure.value,
    data: data.value,
    rule: rule.value,
  };
});

function edited(before: Stage, change: (stage: Stage) => Partial<Stage>): Stage {
  const after = { ...before, ...change(before) };
  if (after.rule && "turns" in after.rule && after.network !== before.network) {
    const turns = after.rule.turns?.filter((id) => after.network.cells.some((cell) => cell.id === id));
    if (turns?.length !== after.rule.turns?.length) after.rule = { ...after.rule, turns };
  }
  return after.data === before.data ? { ...after, data: rebind(before, after.network) } : after;
}

/** The first weights of a run whose rule takes them from the data. */
export const weightsFromData = signal<number[] | undefined>(undefined);

/** An edit that the run starts with goes on from the weights on show, and centres that it sets are kept. */
function editedAtStart(before: Stage, change: (stage: Stage) => Partial<Stage>): Stage {
  const [asDrawn, first] = [startingAsDrawn(before.rule), weightsFromData.peek()];
  if (!asDrawn) return edited(before, change);
  const shown = first && !cursor.peek().step ? withWeights(before.network, first) : before.network;
  const after = edited({ ...before, network: shown }, change);
  if (after.network === shown && !cursor.peek().step) return { ...after, network: before.network };
  const isSameLesson = after.rule === before.rule && after.data.inputs === before.data.inputs;
  const known = [weightsOf(doc.peek().network), ...(first ? [first] : [])];
  if (!isSameLesson || !known.every((weights) => hasOtherCentres(after.network, weights))) return after;
  notify(t("notice.starts_as_drawn"));
  return { ...after, rule: asDrawn };
}

/** Set after an edit that rewrote the run from its start, to the step that the cursor was at. */
export const amendedAt = signal<{ step: number } | null>(null);

/** Probes come after all learning, and a memory stores each pattern once, so a change at a later step would come too late. */
function rewritesRun(before: Stage, after: Stage): boolean {
  if (after.network !== before.network || doc.peek().changes.length) return false;
  const { stores, rows_optional } = traitsOf(after.rule);
  const isRowsAlike = after.data.inputs === before.data.inputs && after.data.targets === before.data.targets;
  const isOnlyProbes = after.rule === before.rule && isRowsAlike && after.data.probes !== before.data.probes;
  return isOnlyProbes || !!stores || (!!rows_optional && !before.data.inputs.length);
}

/** Edit at the cursor. During a run this becomes a change at the present step. */
export function edit(change: (stage: Stage) => Partial<Stage>, settings: RunSettings = {}): void {
  const before = current.peek();
  const step = cursor.peek().step - (cursor.peek().part ? 1 : 0);
  const after = (step ? edited : editedAtStart)(before, change);
  const differing = Object.entries(after).filter(([part, value]) => value !== before[part as keyof Stage]);
  if (!differing.length) return;
  if (step && rewritesRun(before, after)) {
    commit({ ...doc.peek(), ...settings, data: after.data, rule: after.rule }, START);
    amendedAt.value = { step };
    return;
  }
  const dropped = doc.peek().changes.length - stageNumber.peek();
  commit(
    recordEdit({ ...doc.peek(), ...settings }, step, stageNumber.peek(), Object.fromEntries(differing)),
    {
      step,
      weights: weightsOf(after.network),
    },
  );
  if (dropped) notify(t("notice.later_edits_dropped", { count: dropped }));
}

export const editNetwork = (change: (network: Network) => Network): void =>
  edit(({ network }) => ({ network: change(network) }));

/** Begin a new run from the stage at the cursor, changed as given. */
export function restartFrom(change: (stage: Stage) => Partial<Stage>, settings: RunSettings = {}): void {
  commit({ ...doc.peek(), ...editedAtStart(current.peek(), change), ...settings, changes: [] }, START);
}

export const restyleCells = (update: (cell: Cell) => Cell): void => commit(restyle(doc.peek(), update));
