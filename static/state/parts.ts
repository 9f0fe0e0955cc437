/** A step taken a phase or a neuron at a time. */

import type { Line, Phase } from "../api/types";
import type { Part } from "./work";

const neuronsAtWork = (phases: Phase[]) => [
  ...new Set(phases.flatMap((phase) => phase.lines.map((line) => line.cell))),
];

export const partCount = (phases: Phase[], by: Part["by"]): number =>
  by === "phase" ? phases.length : neuronsAtWork(phases).length;

/** In which part of the step, counting from 1, each line is worked. */
export function partFinder(phases: Phase[], by: Part["by"]): (phase: number, line: Line) => number {
  const neurons = neuronsAtWork(phases);
  return (phase, line) => 1 + (by === "phase" ? phase : neurons.indexOf(line.cell));
}
