/** The ways in which the course draws a bias. Moving between them changes no output. */

import type { Network, Neuron, Synapse } from "../api/types";
import { withoutNoise } from "../text/numbers";
import { isTwoValued, thetaOf } from "./activations";
import { addCells, cellsById, connect, freeSpot, neuronsOf, remove, updateNeurons } from "./network";

const NONE = new Set<string>();
const dummiesOf = (network: Network) =>
  network.cells.filter((cell) => cell.kind === "dummy").map((cell) => cell.id);
const hasThreshold = ({ activation }: Neuron) => isTwoValued(activation.kind);

export function biasesOf(network: Network): Synapse[] {
  const dummies = new Set(dummiesOf(network));
  return network.synapses.filter((synapse) => dummies.has(synapse.source));
}

function withDummyFor(network: Network, neuron: Neuron): [Network, string] {
  const { x, y } = neuron.position;
  const grown = addCells(network, "dummy", [freeSpot(network, { x: x - 160, y: y - 180 }, { x: -60, y: 0 })]);
  return [grown, grown.cells.at(-1)?.id ?? ""];
}

function withoutIdleDummies(network: Network): Network {
  const feeding = new Set(network.synapses.map((synapse) => synapse.source));
  return remove(network, new Set(dummiesOf(network).filter((id) => !feeding.has(id))), NONE);
}

/** Give a neuron a bias, from the shared dummy cell unless each neuron has its own. */
export function addBias(network: Network, id: string, weight = 0): Network {
  const neuron = cellsById(network).get(id);
  if (neuron?.kind !== "neuron") return network;
  const [shared, another] = dummiesOf(network);
  const [grown, dummy] = shared && !another ? [network, shared] : withDummyFor(network, neuron);
  return connect(grown, [dummy], [id], weight);
}

export function oneDummy(network: Network): Network {
  const [shared] = dummiesOf(network);
  if (!shared) return network;
  const biases = new Set(biasesOf(network));
  const merged = new Map<string, Synapse>();
  const synapses = network.synapses.flatMap((synapse) => {
    if (!biases.has(synapse)) return [synapse];
    const first = merged.get(synapse.target);
    if (first) {
      first.weight = withoutNoise(first.weight + synapse.weight);
      return [];
    }
    const moved = { ...synapse, source: shared };
    merged.set(synapse.target, moved);
    return [moved];
  });
  return remove({ ...network, synapses }, new Set(dummiesOf(network).slice(1)), NONE);
}

export function dummyPerNeuron(network: Network): Network {
  const shared = oneDummy(network);
  const [biases, cells] = [new Set(biasesOf(shared)), cellsById(shared)];
  let grown = remove(shared, new Set(dummiesOf(shared)), NONE);
  const synapses = shared.synapses.map((synapse) => {
    if (!biases.has(synapse)) return synapse;
    const [withDummy, source] = withDummyFor(grown, cells.get(synapse.target) as Neuron);
    grown = withDummy;
    return { ...synapse, source };
  });
  return { ...grown, synapses };
}

const setTheta = (network: Network, id: string, theta: number) =>
  updateNeurons(network, [id], (neuron) => ({
    ...neuron,
    activation: { ...neuron.activation, theta: withoutNoise(theta) + 0 } as Neuron["activation"],
  }));

/** θ = −w0, for the neurons that have a threshold. */
export function biasesToThresholds(network: Network): Network {
  let converted = network;
  for (const neuron of neuronsOf(network).filter(hasThreshold)) {
    const biases = biasesOf(converted).filter((synapse) => synapse.target === neuron.id);
    if (!biases.length) continue;
    const theta = biases.reduce((rest, bias) => rest - bias.weight, thetaOf(neuron));
    const synapses = converted.synapses.filter((synapse) => !biases.includes(synapse));
    converted = setTheta({ ...converted, synapses }, neuron.id, theta);
  }
  return converted === network ? network : withoutIdleDummies(converted);
}

/** w0 = −θ. */
export function thresholdsToBiases(network: Network): Network {
  let converted = network;
  for (const neuron of neuronsOf(network).filter(hasThreshold)) {
    const bias = biasesOf(converted).find((synapse) => synapse.target === neuron.id);
    if (bias && !thetaOf(neuron)) continue;
    const weight = withoutNoise((bias?.weight ?? 0) - thetaOf(neuron));
    const synapses = converted.synapses.map((synapse) =>
      synapse === bias ? { ...synapse, weight } : synapse,
    );
    converted = setTheta(
      bias ? { ...converted, synapses } : addBias(converted, neuron.id, weight),
      neuron.id,
      0,
    );
  }
  return converted;
}
