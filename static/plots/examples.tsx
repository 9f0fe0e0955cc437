/** The training examples as marks on a plot. */

import { computed } from "@preact/signals";
import type { Point } from "../api/types";
import { sensorsOf } from "../editing/network";
import { frame } from "../state/frame";
import { probeRow } from "../state/probe";
import { mainNeuron } from "../state/selection";
import { data, structure } from "../state/stage";

const MOST_MARKS = 1000;
const MOST_LARGE_MARKS = 40;

/** The output whose targets are shown: the neuron in focus, else the first. */
export const shownColumn = computed(() =>
  Math.max(0, structure.value.outputs.indexOf(mainNeuron.value?.id ?? "")),
);

export const shownExamples = computed(() => {
  const [{ inputs, targets }, width] = [data.value, sensorsOf(structure.value).length];
  const stride = Math.ceil(inputs.length / MOST_MARKS);
  return inputs.flatMap((point, row) =>
    row % stride || point.length !== width ? [] : [{ row, point, target: targets[row]?.[shownColumn.value] }],
  );
});

/** The inputs on show, which need not be a row of the data. */
export const shownInputs = computed(() =>
  sensorsOf(structure.value).map((id) => frame.value.values.get(id) ?? 0),
);

export const markRadius = (em: number): number =>
  em * (shownExamples.value.length > MOST_LARGE_MARKS ? 0.36 : 0.68);

/** A plus or a minus in a disc, so that the class never rests on colour alone. */
export function Mark({
  at,
  row,
  target,
  radius,
}: {
  at: Point;
  row: number;
  target: number | undefined;
  radius: number;
}) {
  const [arm, isHigh] = [radius / 2, (target ?? 0) > 0];
  const run = (event: MouseEvent) => {
    event.stopPropagation();
    probeRow(row);
  };
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the data table does the same by keyboard
    <g class={`mark ${isHigh ? "high" : "low"}`} transform={`translate(${at.x} ${at.y})`} onClick={run}>
      <circle r={radius} />
      {target !== undefined && (
        <path d={`M${-arm} 0H${arm}${isHigh ? `M0 ${-arm}V${arm}` : ""}`} stroke-width={radius / 5} />
      )}
    </g>
  );
}

export const Ring = ({ at, radius }: { at: Point; radius: number }) => (
  <circle class="ring" cx={at.x} cy={at.y} r={radius + 6} />
);
