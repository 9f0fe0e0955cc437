/** The epoch error over two weights, as contours, with the path of the run. */

import { computed, signal } from "@preact/signals";
import { api, call } from "../api/client";
import { remote } from "../api/remote";
import type { Schemas } from "../api/types";
import { keyOf, withWeights } from "../editing/network";
import { withStartingWeights } from "../editing/timeline";
import { frame } from "../state/frame";
import { summary, training } from "../state/run";
import { names, restartFrom, structure } from "../state/stage";
import { cursor, doc } from "../state/work";
import { n, t } from "../text/catalogue";
import { sayProblem } from "../text/messages";
import { spoken } from "../text/notation";
import { Remark } from "../widgets/containers";
import { Choice } from "../widgets/fields";
import { outlineAbove } from "./contours";
import {
  Axes,
  Clipped,
  framedPlane,
  grainOf,
  type Plane,
  Plot,
  type Range,
  roundTo,
  type Size,
  spanning,
} from "./Plot";

const BANDS = 10;
const MOST_CHOICES = 200;

const wanted = signal<(string | undefined)[]>([]);

/** The chosen synapses, else the last two that learn. */
const axes = computed((): [number, number] | null => {
  const { synapses } = structure.value;
  const keys = synapses.map(keyOf);
  const usual = [...synapses.keys()]
    .slice(0, MOST_CHOICES)
    .toSorted((one, other) => Number(!synapses[one]?.frozen) - Number(!synapses[other]?.frozen))
    .slice(-2);
  const [x, y] = usual.map((index, axis) =>
    keys.includes(wanted.value[axis] ?? "") ? keys.indexOf(wanted.value[axis] ?? "") : index,
  );
  if (x === undefined || y === undefined) return null;
  return [x, x === y ? (usual.find((index) => index !== x) as number) : y];
});

const landscape = remote(
  () => {
    const { step, part, record } = cursor.value;
    const run = summary.value;
    if (!run || !axes.value) return null;
    // Just before an edit, the step's own start is the last place that has the network on show.
    const editFollows = record && doc.value.changes.some((change) => change.step === step);
    const held = Math.min(part || editFollows ? step - 1 : step, run.steps);
    return { ...run.run, surface: { synapses: axes.value, step: held } };
  },
  (body) => call(() => api.POST("/api/v1/surface", { body })),
);

function startAt(plane: Plane, event: MouseEvent, [across, up]: [number, number]): void {
  const { x, y } = plane.under(event);
  const chosen = {
    length: 0,
    [across]: roundTo(x, grainOf(plane.x.domain)),
    [up]: roundTo(y, grainOf(plane.y.domain)),
  };
  restartFrom(({ network }) => ({ network: withWeights(withStartingWeights(doc.peek(), network), chosen) }));
}

const finiteErrors = (surface: Schemas["SurfaceReply"]) =>
  surface.errors.flat().filter((error) => error !== null);

function Picture({
  size,
  surface,
  pair,
}: {
  size: Size;
  surface: Schemas["SurfaceReply"];
  pair: [number, number];
}) {
  const [x, y] = [surface.x, surface.y].map((values): Range => [values[0] ?? 0, values.at(-1) ?? 1]) as [
    Range,
    Range,
  ];
  const plane = framedPlane(x, y, size);
  const [least, most] = spanning(finiteErrors(surface), 0);
  const heights = surface.errors.flat().map((error) => error ?? most);
  // Levels that grow as squares give evenly spaced rings on a bowl.
  const levels = Array.from(
    { length: BANDS },
    (_, band) => least + (most - least) * ((band + 0.5) / BANDS) ** 2,
  );
  const here = { x: frame.value.weights[pair[0]] ?? 0, y: frame.value.weights[pair[1]] ?? 0 };
  const [taken, start] = [
    surface.path.filter((point) => point.step < cursor.value.step),
    plane.at(surface.path[0] ?? here),
  ];
  return (
    <>
      <Clipped plane={plane}>
        {levels.map((level) => (
          <path key={level} class="band" d={outlineAbove(heights, level, x, y, plane)} />
        ))}
        <path class="curve later" d={plane.path(surface.path)} />
        <path class="curve" d={plane.path([...taken, here])} />
        <circle class="dot" cx={start.x} cy={start.y} r={size.em / 4} />
        <circle class="dot current" cx={plane.at(here).x} cy={plane.at(here).y} r={size.em / 2.4} />
        {/* biome-ignore lint/a11y/noStaticElementInteractions: weights can also be typed on the canvas */}
        <rect
          class="catcher"
          width={size.width}
          height={size.height}
          onClick={(event) => startAt(plane, event, pair)}
        />
      </Clipped>
      <Axes plane={plane} em={size.em} names={[names.value.weight(pair[0]), names.value.weight(pair[1])]} />
    </>
  );
}

export function ErrorSurface() {
  const [pair, answer] = [axes.value, landscape.latest.value];
  const fault = training.latest.value?.problem ?? answer?.problem;
  if (!doc.value.rule) return <Remark>{t("table.no_rule")}</Remark>;
  if (fault) return <Remark>{sayProblem(fault)}</Remark>;
  if (!pair) return <Remark>{t("surface.needs_weights")}</Remark>;
  const { synapses } = structure.value;
  const options = synapses
    .slice(0, MOST_CHOICES)
    .map((_, index) => [index, spoken(names.value.weight(index))] as const);
  const choose = (axis: number) => (index: number) => {
    const chosen = index === pair[1 - axis] ? pair.toReversed() : pair.with(axis, index);
    wanted.value = chosen.map((place) => synapses[place] && keyOf(synapses[place]));
  };
  const surface = answer?.value;
  const errors = surface ? finiteErrors(surface) : [];
  return (
    <>
      <Plot label={t("surface.about")}>
        {(size) => (surface ? <Picture size={size} surface={surface} pair={pair} /> : <g />)}
      </Plot>
      <div class="caption">
        <span>
          <Choice label={t("surface.across")} value={pair[0]} options={options} onChoose={choose(0)} />{" "}
          <Choice label={t("surface.up")} value={pair[1]} options={options} onChoose={choose(1)} />
        </span>
        {errors.length > 0 &&
          t("surface.shades", { least: n(Math.min(...errors)), most: n(Math.max(...errors)) })}
      </div>
      <p class="verdict">
        <span class="how-to">{t("surface.click")}</span> {synapses.length > 2 && t("surface.others_held")}
      </p>
    </>
  );
}
