/** What the user is pointing at and working with. None of it is part of the document. */

import { computed, effect, signal } from "@preact/signals";
import type { Network, Point } from "../api/types";
import { keyOf, neuronsOf } from "../editing/network";
import { structure } from "./stage";
import { opening } from "./work";

export const TOOLS = ["select", "sensor", "dummy", "neuron", "synapse", "layer"] as const;
export type Tool = (typeof TOOLS)[number];

/** Something on the canvas. `input` is the value beside a sensor, and `handle` starts a synapse. */
export type Target =
  { kind: "cell" | "input" | "handle"; id: string } | { kind: "synapse" | "weight"; index: number };

export const tool = signal<Tool>("select");
export const layerSize = signal(3);
export const hovered = signal<Target | null>(null);
/** The thing whose text is being typed over in place. */
export const typingIn = signal<Target | null>(null);
/** The cells from which synapses are about to be drawn. */
export const pendingSources = signal<string[]>([]);
/** What is shown in place of the network while a cell or a decision line is dragged. */
export const draft = signal<{ positions?: Map<string, Point>; network?: Network }>({});

const chosen = signal({ cells: new Set<string>(), synapses: new Set<string>() });

export function select(cells: Iterable<string> = [], synapses: Iterable<string> = []): void {
  chosen.value = { cells: new Set(cells), synapses: new Set(synapses) };
}

export const selectedCells = computed(() =>
  structure.value.cells.filter((cell) => chosen.value.cells.has(cell.id)),
);
export const selectedIds = computed(() => new Set(selectedCells.value.map((cell) => cell.id)));
export const selectedKeys = computed(() => {
  const { synapses } = chosen.value;
  return new Set(synapses.size ? structure.value.synapses.map(keyOf).filter((key) => synapses.has(key)) : []);
});

/** The neuron that is selected alone. */
export const focusedNeuron = computed(() => {
  const [cell, another] = selectedCells.value;
  return cell?.kind === "neuron" && !another ? cell.id : null;
});

/** The neuron that a panel shows when it has room for only one. */
export const mainNeuron = computed(() => {
  const neurons = neuronsOf(structure.value);
  const id = focusedNeuron.value ?? structure.value.outputs[0];
  return neurons.find((neuron) => neuron.id === id) ?? neurons[0] ?? null;
});

export function chooseTool(next: Tool): void {
  const several = next === "synapse" && selectedIds.peek().size > 1;
  pendingSources.value = several ? [...selectedIds.peek()] : [];
  tool.value = next;
  if (next !== "select") select();
}

effect(() => {
  if (!opening.value) return;
  select();
  tool.value = "select";
  pendingSources.value = [];
  typingIn.value = hovered.value = null;
});

// An open field names its synapse by place, which means another one in another network.
effect(() => {
  if (structure.value) typingIn.value = null;
});
