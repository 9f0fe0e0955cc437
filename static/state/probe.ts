/** A forward pass on inputs that the user sets, with the current weights. */

import { batch, computed, effect, signal } from "@preact/signals";
import { api, call } from "../api/client";
import { remote } from "../api/remote";
import type { Schemas, TraceStep } from "../api/types";
import { sensorsOf, withWeights } from "../editing/network";
import { arithmeticOf } from "../editing/wire";
import { isLive } from "./live";
import { explained } from "./run";
import { current, data, structure, traits, weightsFromData } from "./stage";
import { type Cursor, cursor, opening } from "./work";

const typed = signal(new Map<string, number>());
/** The cursor at which inputs were set. Moving on shows the training step again. */
const probedAt = signal<Cursor | null>(null);
let lastRow = 0;

export const isProbing = computed(
  () => !cursor.value.record || (probedAt.value === cursor.value && !traits.value.settles),
);

export const probeInputs = computed(() =>
  sensorsOf(structure.value).map((id, column) => typed.value.get(id) ?? data.value.inputs[0]?.[column] ?? 0),
);

export function setInputs(values: number[]): void {
  batch(() => {
    typed.value = new Map(sensorsOf(structure.peek()).map((id, column) => [id, values[column] ?? 0]));
    probedAt.value = cursor.peek();
  });
}

/** The row or the probe that a step was given. */
export const inputsAt = (record: TraceStep | undefined): number[] | undefined =>
  (record?.probe === undefined ? data.value : data.value.probes)?.inputs[record?.example ?? 0];

export function setInput(sensor: string, value: number): void {
  const sensors = sensorsOf(structure.peek());
  const shown = isProbing.peek()
    ? probeInputs.peek()
    : (inputsAt(cursor.peek().record) ?? probeInputs.peek());
  setInputs(shown.with(sensors.indexOf(sensor), value));
}

export function stopProbing(): void {
  probedAt.value = null;
}

/** The data row that has the probe's inputs, or -1. */
export const probedRow = computed(() => {
  const inputs = probeInputs.value;
  return data.value.inputs.findIndex(
    (row) => row.length === inputs.length && row.every((x, column) => x === inputs[column]),
  );
});

export function probeRow(row: number): boolean {
  const inputs = data.peek().inputs[row];
  if (inputs) {
    lastRow = row;
    setInputs(inputs);
  }
  return !!inputs;
}

/** Without a rule there is nothing to train, so the player walks through the data instead. */
export function stepThroughRows(direction: 1 | -1): boolean {
  const isOnLastRow = String(data.peek().inputs[lastRow]) === String(probeInputs.peek());
  return probeRow((isOnLastRow ? lastRow : probedRow.peek()) + direction);
}

/** At the start of a run whose rule sets its own first weights, as LVQ does from its first rows. */
export const firstWeights = computed(() => (cursor.value.step ? undefined : weightsFromData.value));

export const runForward = (body: Schemas["ForwardRequest"]) =>
  call(() => api.POST("/api/v1/forward", { body })).then((reply) => reply.results);

export const forwardPass = remote(
  () =>
    isProbing.value && structure.value.cells.length && !traits.value.settles
      ? {
          network: arithmeticOf(
            firstWeights.value ? withWeights(structure.value, firstWeights.value) : current.value.network,
          ),
          inputs: [probeInputs.value],
          explain: !isLive.value && explained.value,
          size: structure.value.synapses.length,
        }
      : null,
  ({ size: _size, ...body }) => runForward(body),
);

effect(() => {
  if (!opening.value) return;
  typed.value = new Map();
  lastRow = 0;
});
