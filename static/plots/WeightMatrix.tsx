/** All the weights as one matrix, a row for each source and a column for each neuron. */

import { computed } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import type { Cell, Synapse } from "../api/types";
import { largestOf, paintGrid } from "../canvas/heat";
import { readPalette } from "../canvas/palette";
import { sensorsOf, setWeight } from "../editing/network";
import { frame } from "../state/frame";
import { theme } from "../state/preferences";
import { editNetwork, names, structure } from "../state/stage";
import { n, t } from "../text/catalogue";
import { spoken } from "../text/notation";
import { Scrolls } from "../widgets/containers";
import { NumberField } from "../widgets/fields";
import { Name } from "../widgets/math";

const MOST_NUMBERED = 10;

interface Matrix {
  sources: string[];
  targets: string[];
  /** Row by row, the synapse or -1. */
  places: Int32Array;
}

/** A BAM's way back is the same matrix, so only units that are joined among themselves are mirrored. */
function matrixOf(cells: Cell[], synapses: [number, Synapse][]): Matrix {
  const [leaving, entering] = (["source", "target"] as const).map(
    (end) => new Set(synapses.map(([, synapse]) => synapse[end])),
  ) as [Set<string>, Set<string>];
  const isSquare = synapses.some(
    ([, { two_way, source, target }]) => two_way && (entering.has(source) || leaving.has(target)),
  );
  const ids = (ends: Set<string>) =>
    cells.filter(({ id, kind }) => ends.has(id) || (isSquare && kind === "neuron")).map(({ id }) => id);
  const [sources, targets] = [ids(leaving), ids(entering)];
  const [rows, columns] = [sources, targets].map((side) => new Map(side.map((id, place) => [id, place])));
  const placeOf = (source: string, target: string) =>
    (rows?.get(source) ?? 0) * targets.length + (columns?.get(target) ?? 0);
  const places = new Int32Array(sources.length * targets.length).fill(-1);
  for (const [index, { source, target, two_way }] of synapses) {
    places[placeOf(source, target)] = index;
    if (two_way && isSquare) places[placeOf(target, source)] = index;
  }
  return { sources, targets, places };
}

/** Those that learn, if any do. ART's top-down weights are a matrix of their own. */
const matrices = computed(() => {
  const { cells, synapses } = structure.value;
  const inputs = new Set(sensorsOf(structure.value));
  const shown = [...synapses.entries()].filter(
    synapses.every(({ frozen }) => frozen) || synapses.some(({ frozen, two_way }) => two_way && !frozen)
      ? () => true
      : ([, { frozen }]) => !frozen,
  );
  const isDownward = ([, { source, target, two_way }]: [number, Synapse]) =>
    !two_way && inputs.has(target) && !inputs.has(source) && structure.value.outputs.includes(source);
  return [...Map.groupBy(shown, isDownward).values()].map((members) => matrixOf(cells, members));
});
const weights = computed(() => frame.value.weights);

function Shaded({ sources, targets, places }: Matrix) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const shown = weights.value;
  const weightAt = (place: number) =>
    (places[place] as number) < 0 ? 0 : (shown[places[place] as number] ?? 0);
  const most = largestOf(places.length, weightAt);
  useEffect(() => {
    const pen = canvas.current?.getContext("2d") as CanvasRenderingContext2D;
    pen.reset();
    const grid = {
      columns: targets.length,
      rows: sources.length,
      valueAt: (place: number) => weightAt(place) / (most || 1),
    };
    paintGrid(pen, readPalette(), { x: 0, y: 0, width: grid.columns, height: grid.rows }, grid);
  }, [places, weights.value, theme.value]);
  return (
    <>
      <div class="shaded">
        <canvas
          ref={canvas}
          role="img"
          aria-label={t("tab.weights")}
          width={targets.length}
          height={sources.length}
        />
      </div>
      <p class="verdict">{t("weights.shades", { most: n(most) })}</p>
    </>
  );
}

export function WeightMatrix() {
  const [first] = matrices.value;
  if (first && Math.max(first.sources.length, first.targets.length) > MOST_NUMBERED)
    return <Shaded {...first} />;
  return (
    <Scrolls label={t("tab.weights")}>
      <div class="matrices-side-by-side">
        {matrices.value.map((matrix, place) => (
          <Numbered key={place} {...matrix} />
        ))}
      </div>
      <p class="verdict">{t("weights.about")}</p>
    </Scrolls>
  );
}

function Numbered({ sources, targets, places }: Matrix) {
  const { weights, before } = frame.value;
  return (
    <table
      class="numbers editable dense weight-matrix"
      style={{ "--columns": targets.length * matrices.value.length }}
    >
      <thead>
        <tr>
          <td />
          {targets.map((id) => (
            <th key={id} scope="col">
              <Name sign={names.value.cell(id)} />
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {sources.map((source, row) => (
          <tr key={source}>
            <th scope="row">
              <Name sign={names.value.cell(source)} />
            </th>
            {targets.map((target, column) => {
              const index = places[row * targets.length + column] as number;
              return index < 0 ? (
                <td key={target} class="absent">
                  0
                </td>
              ) : (
                <td key={target} class={weights[index] === before[index] ? undefined : "changed"}>
                  <NumberField
                    label={t("synapse.weight_of", { name: spoken(names.value.weight(index)) })}
                    value={weights[index]}
                    onCommit={(weight) => editNetwork((network) => setWeight(network, index, weight))}
                  />
                </td>
              );
            })}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
