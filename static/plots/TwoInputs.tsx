/** The decision plane. Its line can be dragged, and a click adds an example. */

import { computed, signal } from "@preact/signals";
import { useRef } from "preact/hooks";
import { remote } from "../api/remote";
import type { Network, Point } from "../api/types";
import { between, plus } from "../canvas/geometry";
import { addRow, lowTargets } from "../editing/data";
import { sensorsOf } from "../editing/network";
import { arithmeticOf } from "../editing/timeline";
import { frame, shownNetwork } from "../state/frame";
import { runForward } from "../state/probe";
import { draft, mainNeuron } from "../state/selection";
import { data, edit, editNetwork, names, structure } from "../state/stage";
import { t } from "../text/catalogue";
import type { Sign } from "../text/notation";
import { Segments } from "../widgets/fields";
import { type Boundary, boundariesOf, dot, partAbove, withBoundaryThrough } from "./boundary";
import { evenly, outlineAbove } from "./contours";
import { Mark, markRadius, Ring, shownColumn, shownExamples, shownInputs } from "./examples";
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

const GRID_POINTS = 72;
const MOST_LINES = 12;
const MOST_SHADED_SYNAPSES = 2000;

const addsHigh = signal(true);

const ranges = computed(() => {
  const points = shownExamples.value.map(({ point }) => point);
  // Gates and other small data keep one frame, so it holds still while points are added.
  const fitsIn = (least: number, most: number) =>
    points.every((point) => point.every((value) => value >= least && value <= most));
  const isSmall = points.length > 0 && fitsIn(-0.2, 0.2) && !fitsIn(0, 0);
  const usual: Range | null = isSmall
    ? null
    : points.length && fitsIn(-0.35, 1.35)
      ? [-0.5, 1.5]
      : fitsIn(-1.6, 1.6)
        ? [-1.8, 1.8]
        : null;
  return [0, 1].map(
    (axis) =>
      usual ??
      spanning(
        points.map((point) => point[axis] ?? 0),
        0.2,
      ),
  ) as [Range, Range];
});

const boundaries = computed(() => boundariesOf(shownNetwork.value, frame.value.weights));
const mainBoundary = computed(() =>
  boundaries.value.find(({ neuron }) => neuron.id === mainNeuron.value?.id),
);

/** A deeper neuron's regions have no formula to draw from, so the server runs it on a grid. */
const regions = remote(
  () =>
    mainNeuron.value && !mainBoundary.value && structure.value.synapses.length <= MOST_SHADED_SYNAPSES
      ? { network: arithmeticOf(shownNetwork.value), neuron: mainNeuron.value, ranges: ranges.value }
      : null,
  async ({ network, neuron, ranges: [x, y] }) => {
    const inputs = evenly(y, GRID_POINTS).flatMap((up) =>
      evenly(x, GRID_POINTS).map((across) => [across, up]),
    );
    const outputs = [...new Set([neuron.id, ...network.outputs])];
    const results = await runForward({ network: { ...network, outputs }, inputs, outputs_only: true });
    const level = ["threshold", "sigmoid", "softmax", "piecewise"].includes(neuron.activation.kind)
      ? 0.5
      : 1e-9;
    return { level, heights: results.map((result) => result.outputs[0] ?? 0) };
  },
);

function cutOf({ normal, bias }: Pick<Boundary, "normal" | "bias">, edge: number, side = 1) {
  const [[left, right], [bottom, top]] = ranges.value;
  const corners = [
    [left, bottom],
    [right, bottom],
    [right, top],
    [left, top],
  ];
  return partAbove(corners, (point) => side * (dot(normal, point) + bias - edge));
}

/** Each side is strewn with its sign, so that colour alone does not tell them apart. */
function SidePatterns() {
  return (
    <defs>
      {Object.entries({ high: "M10 13h6M13 10v6", low: "M10 13h6" }).map(([side, sign]) => (
        <pattern
          key={side}
          id={`${side}-side`}
          class={`side-pattern ${side}`}
          width={26}
          height={26}
          patternUnits="userSpaceOnUse"
        >
          <rect width={26} height={26} />
          <path d={sign} />
        </pattern>
      ))}
    </defs>
  );
}

function Shading({ plane }: { plane: Plane }) {
  const [main, grid] = [mainBoundary.value, regions.latest.value];
  const everything = plane.path(cutOf({ normal: [], bias: 1 }, 0).area);
  if (!main) {
    if (!grid?.value) return null;
    return (
      <>
        <path class="region low" d={everything} />
        <path
          class="region high"
          d={outlineAbove(grid.value.heights, grid.value.level, ...grid.question.ranges, plane)}
        />
      </>
    );
  }
  const { activation } = main.neuron;
  const tie =
    activation.kind === "band" ? "" : "tie" in activation && activation.tie === "high" ? "high" : "low";
  return (
    <>
      {tie && <path class={`region ${tie}`} d={everything} />}
      <path class="region low" d={plane.path(cutOf(main, main.edges.at(-1) ?? 0, -1).area)} />
      <path class="region high" d={plane.path(cutOf(main, main.edges[0] ?? 0).area)} />
    </>
  );
}

/** The line's ends, ordered so that its high side is on the left. */
function endsOf(boundary: Boundary): [Point, Point] | null {
  const [one, other] = cutOf(boundary, boundary.edges[0] ?? 0).cut;
  if (!one || !other) return null;
  return dot(boundary.normal, [one.y - other.y, other.x - one.x]) > 0 ? [one, other] : [other, one];
}

interface Grip {
  network: Network;
  boundary: Boundary;
  /** The two knobs, and which of them move with the pointer. */
  knobs: [Point, Point];
  moves: number[];
  start: Point;
}

function DraggableLine({ plane, boundary, em }: { plane: Plane; boundary: Boundary; em: number }) {
  const grip = useRef<Grip | null>(null);
  const ends = endsOf(boundary);
  if (!ends && !grip.current) return null;
  const knobs = ends && ([between(...ends, 0.15), between(...ends, 0.85)] as [Point, Point]);
  const take = (moves: number[]) => (event: PointerEvent) => {
    if (!knobs) return;
    (event.currentTarget as Element).parentElement?.setPointerCapture(event.pointerId);
    grip.current = { network: shownNetwork.peek(), boundary, knobs, moves, start: plane.under(event) };
  };
  function drag(event: PointerEvent): void {
    if (!grip.current) return;
    const [{ network, boundary, knobs, moves, start }, point] = [grip.current, plane.under(event)];
    const [from, to] = knobs.map((knob, place) =>
      moves.includes(place) ? plus(knob, point.x - start.x, point.y - start.y) : knob,
    ) as [Point, Point];
    draft.value = {
      network: withBoundaryThrough(network, boundary, from, to, plane.x.domain[1] - plane.x.domain[0]),
    };
  }
  function drop(event: PointerEvent): void {
    const { network } = draft.peek();
    if (grip.current && network && event.type === "pointerup") editNetwork(() => network);
    grip.current = null;
    draft.value = {};
  }
  return (
    // touch-action has no effect inside an SVG, so the page is kept from scrolling here.
    <g
      class="draggable"
      onTouchStart={(event) => event.preventDefault()}
      onPointerMove={drag}
      onPointerUp={drop}
      onPointerCancel={drop}
    >
      {ends && <path class="grip" d={plane.path(ends)} onPointerDown={take([0, 1])} />}
      {knobs?.map((knob, place) => {
        const { x, y } = plane.at(knob);
        return <circle key={place} class="knob" cx={x} cy={y} r={em / 2.4} onPointerDown={take([place])} />;
      })}
    </g>
  );
}

function addExample(plane: Plane, event: MouseEvent): void {
  const { x, y } = plane.under(event);
  const inputs = [roundTo(x, grainOf(plane.x.domain)), roundTo(y, grainOf(plane.y.domain))];
  edit((stage) => {
    const lows = lowTargets(stage.network).map((low, column) =>
      data.peek().targets.some((row) => row[column] === -1) ? -1 : low,
    );
    const isHigh = addsHigh.peek() !== event.shiftKey;
    return lows.length
      ? { data: addRow(stage, inputs, isHigh ? lows.with(shownColumn.peek(), 1) : lows) }
      : {};
  });
}

export function NewPointClass() {
  const choose = (isHigh: boolean) => {
    addsHigh.value = isHigh;
  };
  return (
    <span class="new-point">
      {t("plane.click_adds")}
      <Segments
        label={t("plane.click_adds")}
        value={addsHigh.value}
        options={[
          [true, "+"],
          [false, "−"],
        ]}
        onChoose={choose}
      />
    </span>
  );
}

function Picture({ size }: { size: Size }) {
  const plane = framedPlane(...ranges.value, size);
  const [main, { before, weights }, radius] = [mainBoundary.value, frame.value, markRadius(size.em)];
  const lines = (boundary: Boundary, className: string) =>
    boundary.edges.map((edge) => (
      <path
        key={`${boundary.neuron.id} ${edge}`}
        class={className}
        d={plane.path(cutOf(boundary, edge).cut)}
      />
    ));
  const earlier =
    before === weights
      ? []
      : boundariesOf(structure.value, before).filter(({ neuron }) => neuron.id === main?.neuron.id);
  const at = ([x = 0, y = 0]: number[]) => plane.at({ x, y });
  return (
    <>
      <Clipped plane={plane}>
        <SidePatterns />
        <Shading plane={plane} />
      </Clipped>
      <Axes
        plane={plane}
        em={size.em}
        names={sensorsOf(structure.value).map((id) => names.value.cell(id)) as [Sign, Sign]}
      />
      <Clipped plane={plane}>
        {/* biome-ignore lint/a11y/noStaticElementInteractions: the data table does the same by keyboard */}
        <rect
          class="catcher adds"
          width={size.width}
          height={size.height}
          onClick={(event) => addExample(plane, event)}
        />
        {earlier.flatMap((boundary) => lines(boundary, "boundary earlier"))}
        {boundaries.value
          .slice(0, MOST_LINES)
          .flatMap((boundary) => (boundary === main ? [] : lines(boundary, "boundary other")))}
        {main && lines(main, "boundary")}
        {main && <DraggableLine plane={plane} boundary={main} em={size.em} />}
        {shownExamples.value.map(({ row, point, target }) => (
          <Mark key={row} at={at(point)} row={row} target={target} radius={radius} />
        ))}
        <Ring at={at(shownInputs.value)} radius={radius} />
      </Clipped>
    </>
  );
}

export function TwoInputs() {
  return <Plot label={t("plane.about")}>{(size) => <Picture size={size} />}</Plot>;
}
