/** The open document, the place in its run, and the history of both. */

import { batch, computed, signal } from "@preact/signals";
import type { Doc, TraceStep } from "../api/types";

/** How much of a step is shown: its first `count` phases or neurons. */
export interface Part {
  by: "phase" | "neuron";
  count: number;
}

/**
 * Either within a step (`record` is step number `step`, counting from 1), or at rest after `step`
 * steps and any edit made there. At rest, `weights` are the current ones unless the document has them.
 */
export interface Cursor {
  step: number;
  record?: TraceStep;
  part?: Part;
  weights?: number[];
  /** The neurons' states, while a recall is followed live. */
  values?: Record<string, number>;
}

interface Snapshot {
  doc: Doc;
  cursor: Cursor;
  opening: number;
}

const MOST_UNDO_STEPS = 500;
export const START: Cursor = { step: 0 };
export const BLANK: Doc = {
  format: 1,
  network: { cells: [], synapses: [], outputs: [] },
  data: { inputs: [], targets: [] },
  rule: null,
  changes: [],
};

export const doc = signal(BLANK);
export const cursor = signal(START);
/** Tells apart the documents that this tab has opened. Edits keep it. */
export const opening = signal(0);
export const past = signal<Snapshot[]>([]);
export const future = signal<Snapshot[]>([]);
/** An opening that Undo does not leave, since one press too many would end an exercise unnoticed. */
export const heldOpening = signal<number | null>(null);
export const canUndo = computed(() => {
  const last = past.value.at(-1);
  return !!last && (last.opening === opening.value || opening.value !== heldOpening.value);
});
let openings = 0;

const snapshot = (): Snapshot => ({ doc: doc.peek(), cursor: cursor.peek(), opening: opening.peek() });

function restore(to: Snapshot): void {
  doc.value = to.doc;
  cursor.value = to.cursor;
  opening.value = to.opening;
}

/** Make one undoable step. */
export function commit(next: Doc, at: Cursor = cursor.peek(), isAnother = false): void {
  batch(() => {
    if (opening.peek()) past.value = [...past.peek().slice(1 - MOST_UNDO_STEPS), snapshot()];
    future.value = [];
    restore({ doc: next, cursor: at, opening: isAnother ? ++openings : opening.peek() });
  });
}

/** Open another in the place of one that is not worth going back to. */
export const supplant = (next: Doc): void =>
  batch(() => restore({ doc: next, cursor: START, opening: ++openings }));

/** From here on, what is open counts as another document. */
export function branchOff(): void {
  opening.value = ++openings;
}

/** Leaves nothing of these documents to see, or to undo to. */
export function forget(isForgotten: (opening: number) => boolean): void {
  batch(() => {
    for (const each of [past, future]) each.value = each.peek().filter((shot) => !isForgotten(shot.opening));
    if (!isForgotten(opening.peek())) return;
    restore(past.peek().at(-1) ?? { doc: BLANK, cursor: START, opening: ++openings });
    past.value = past.peek().slice(0, -1);
  });
}

function travel(from: typeof past, to: typeof past): void {
  const target = from.peek().at(-1);
  if (!target) return;
  batch(() => {
    to.value = [...to.peek(), snapshot()];
    from.value = from.peek().slice(0, -1);
    restore(target);
  });
}

export function undo(): void {
  if (canUndo.peek()) travel(past, future);
}

export const redo = (): void => travel(future, past);
