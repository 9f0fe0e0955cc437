/** One neuron's activation function, computed by the server, with the point that it is at. */

import { computed } from "@preact/signals";
import { remote } from "../api/remote";
import { thetaOf } from "../editing/activations";
import { neuronsOf } from "../editing/network";
import { frame } from "../state/frame";
import { runForward } from "../state/probe";
import { mainNeuron } from "../state/selection";
import { names, structure } from "../state/stage";
import { n, t } from "../text/catalogue";
import { Remark } from "../widgets/containers";
import { Name } from "../widgets/math";
import { evenly } from "./contours";
import { Axes, framedPlane, Plot, type Range, type Size, spanning } from "./Plot";

const POINTS = 401;

/** Wide enough for the net input, in jumps, so that the frame mostly holds still between steps. */
const range = computed((): Range => {
  const neuron = mainNeuron.value;
  const isGentle = neuron?.activation.kind.includes("sigmoid") || neuron?.activation.kind === "softmax";
  const needed = neuron
    ? 1.1 * Math.max(Math.abs(frame.value.nets.get(neuron.id) ?? 0), Math.abs(thetaOf(neuron)))
    : 0;
  const reach = Math.max(isGentle ? 5 : 2, 2 ** Math.ceil(Math.log2(needed)));
  return [-reach, reach];
});

const samples = remote(
  () => {
    const neuron = mainNeuron.value;
    if (!neuron) return null;
    // A softmax share also depends on the other net inputs, which are held as they are.
    const sharing =
      neuron.activation.kind === "softmax"
        ? neuronsOf(structure.value).filter(
            (other) => other !== neuron && other.activation.kind === "softmax",
          )
        : [];
    return {
      activation: neuron.activation,
      others: sharing.map(({ id }) => frame.value.nets.get(id) ?? 0),
      range: range.value,
    };
  },
  ({ activation, others, range }) => {
    const outputs = ["y", ...others.map((_, place) => `y${place}`)];
    const network = {
      cells: [
        { id: "x", kind: "sensor" as const },
        { id: "x0", kind: "dummy" as const },
        ...outputs.map((id) => ({ id, kind: "neuron" as const, activation })),
      ],
      synapses: [
        { source: "x", target: "y", weight: 1 },
        ...others.map((weight, place) => ({ source: "x0", target: `y${place}`, weight })),
      ],
      outputs,
    };
    return runForward({ network, inputs: evenly(range, POINTS).map((x) => [x]), outputs_only: true });
  },
);

function Picture({ size, id }: { size: Size; id: string }) {
  const answer = samples.latest.value;
  if (!answer?.value) return null;
  const curve = evenly(answer.question.range, POINTS).map((x, place) => ({
    x,
    y: answer.value?.[place]?.outputs[0] ?? 0,
  }));
  const plane = framedPlane(answer.question.range, spanning([0, ...curve.map(({ y }) => y)], 0.2), size);
  const [x, y] = [frame.value.nets.get(id), frame.value.values.get(id)];
  const spot = x !== undefined && y !== undefined ? { x, y } : null;
  return (
    <>
      <Axes
        plane={plane}
        em={size.em}
        names={[names.value.quantity({ name: "net", cell: id }), names.value.cell(id)]}
      />
      <path class="curve" d={plane.path(curve)} />
      {spot && <path class="guide" d={plane.path([{ x: spot.x, y: 0 }, spot, { x: 0, y: spot.y }])} />}
      {spot && <circle class="dot current" cx={plane.at(spot).x} cy={plane.at(spot).y} r={size.em / 2.2} />}
    </>
  );
}

export function ActivationPlot() {
  const neuron = mainNeuron.value;
  if (!neuron) return <Remark>{t("arithmetic.no_neuron")}</Remark>;
  const [kind, net, value] = [
    t(`activation.${neuron.activation.kind}`),
    frame.value.nets.get(neuron.id),
    frame.value.values.get(neuron.id),
  ];
  return (
    <>
      <Plot label={kind}>{(size) => <Picture size={size} id={neuron.id} />}</Plot>
      <p class="caption">
        <span class="equation-line">
          <Name sign={names.value.cell(neuron.id)} />
          {net !== undefined && value !== undefined && (
            <>
              {" = "}
              <i>f</i>({n(net)}) = {n(value)}
            </>
          )}
        </span>
        {kind}
      </p>
    </>
  );
}
