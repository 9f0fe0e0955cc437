/** The plane of two inputs that pictures are drawn on. Any other inputs are held at their means. */

import { computed, effect, signal } from "@preact/signals";
import { api, call } from "../api/client";
import { remote } from "../api/remote";
import type { Neuron } from "../api/types";
import { LOOK } from "../canvas/look";
import { isRecurrent, sensorsOf, takesInput } from "../editing/network";
import { arithmeticOf } from "../editing/wire";
import { shownNetwork } from "../state/frame";
import { data, structure, traits } from "../state/stage";
import { opening } from "../state/work";
import { shownExamples } from "./examples";
import { type Range, spanning } from "./Plot";

export const MOST_SLICED_SENSORS = LOOK.maps.mostSensors;
const MOST_MAPPED_SYNAPSES = LOOK.maps.mostSynapses;

export const wantedAxes = signal<string[]>([]);
effect(() => {
  if (opening.value) wantedAxes.value = [];
});

const sensors = computed(() => sensorsOf(structure.value));

export const canSlice = computed(
  () =>
    sensors.value.length >= 2 &&
    sensors.value.length <= MOST_SLICED_SENSORS &&
    !isRecurrent(structure.value) &&
    !traits.value.settles,
);

/** The two sensors' columns. */
export const axes = computed((): [number, number] => {
  const [x = -1, y = -1] = wantedAxes.value.map((id) => sensors.value.indexOf(id));
  if (x >= 0 && y >= 0) return [x, y];
  // On a sensor that stands for a class, all points would lie on two lines.
  const measured = structure.value.cells
    .filter(takesInput)
    .flatMap((cell, place) => ("column" in cell && cell.column?.equals ? [] : place));
  return measured.length < 2 ? [0, 1] : (measured.slice(0, 2) as [number, number]);
});

export const ranges = computed(() => {
  const points = shownExamples.value.map(({ point }) => axes.value.map((column) => point[column] ?? 0));
  // Gates and other small data keep one frame, so it holds still while points are added.
  const fitsIn = (least: number, most: number) =>
    points.every((point) => point.every((value) => value >= least && value <= most));
  const isSmall = points.length > 0 && fitsIn(-0.2, 0.2) && !fitsIn(0, 0);
  const usual: Range | null =
    isSmall || points.length > 40
      ? null
      : points.length && fitsIn(-0.35, 1.35)
        ? [-0.5, 1.5]
        : fitsIn(-1.6, 1.6)
          ? [-1.8, 1.8]
          : null;
  const spare = points.length > 40 ? 0.06 : 0.2;
  return [0, 1].map(
    (axis) =>
      usual ??
      spanning(
        points.map((point) => point[axis] ?? 0),
        spare,
      ),
  ) as [Range, Range];
});

const held = computed(() => {
  const rows = shownExamples.value;
  return sensors.value.map(
    (_, column) => rows.reduce((sum, { point }) => sum + (point[column] ?? 0), 0) / (rows.length || 1),
  );
});

/** The values of some neurons on a square grid, for the weights on show. */
export const mapsOf = (size: number, neurons: () => string[]) =>
  remote(
    () => {
      const cells =
        canSlice.value && structure.value.synapses.length <= MOST_MAPPED_SYNAPSES ? neurons() : [];
      if (!cells.length) return null;
      const [x, y] = axes.value.map((column, axis) => ({
        sensor: sensors.value[column] ?? "",
        span: ranges.value[axis] as Range,
      }));
      return x && y
        ? { network: arithmeticOf(shownNetwork.value), x, y, held: held.value, size, cells }
        : null;
    },
    (body) => call(() => api.POST("/api/v1/maps", { body })).then((reply) => reply.maps),
  );

/** A neuron's values from −1 to 1, with 0 where it turns from low to high. */
export function centred(values: number[], { id, activation, scale }: Neuron): number[] {
  const column = structure.peek().outputs.indexOf(id);
  const targets =
    column < 0
      ? []
      : data
          .peek()
          .targets.slice(0, 200)
          .map((row) => row[column]);
  const isUnitRange = ["threshold", "sigmoid", "softmax", "piecewise"].includes(activation.kind);
  const isBinary = targets.length > 0 && !scale && targets.every((target) => target === 0 || target === 1);
  if (isUnitRange || (isBinary && activation.kind === "linear")) return values.map((value) => 2 * value - 1);
  if (scale?.kind === "range") {
    const [low, high] = [scale.low ?? 0, scale.high ?? 1];
    return values.map((value) => (2 * value - low - high) / (high - low));
  }
  const isUnbounded = column < 0 && (activation.kind === "linear" || activation.kind === "relu");
  const most = isUnbounded ? values.reduce((largest, value) => Math.max(largest, Math.abs(value)), 1e-9) : 1;
  return values.map((value) => value / most);
}
