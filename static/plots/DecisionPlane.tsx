/** The data and the boundary in input space: a curve for one sensor, a plane for two, a box for three. */

import { api, call } from "../api/client";
import { remote } from "../api/remote";
import { sensorsOf } from "../editing/network";
import { arithmeticOf } from "../editing/timeline";
import { frame, hasHiddenLayer, shownNetwork } from "../state/frame";
import { mainNeuron } from "../state/selection";
import { data, names, structure } from "../state/stage";
import { n, t } from "../text/catalogue";
import { say } from "../text/messages";
import { Remark } from "../widgets/containers";
import { Name } from "../widgets/math";
import { boundariesOf } from "./boundary";
import { shownColumn } from "./examples";
import { Response } from "./Response";
import { Space } from "./Space";
import { NewPointClass, TwoInputs } from "./TwoInputs";

const MOST_JUDGED_VALUES = 50_000;

const separability = remote(
  () => {
    const [network, { inputs }] = [structure.value, data.value];
    const isJudged = inputs.length > 0 && inputs.length * (inputs[0]?.length ?? 0) <= MOST_JUDGED_VALUES;
    return isJudged ? { network: { ...arithmeticOf(network), synapses: [] }, data: data.value } : null;
  },
  (body) => call(() => api.POST("/api/v1/separability", { body })),
);

function Equation() {
  const boundary = boundariesOf(shownNetwork.value, frame.value.weights).find(
    ({ neuron }) => neuron.id === mainNeuron.value?.id,
  );
  if (!boundary) return null;
  const { bias, normal, edges } = boundary;
  return (
    <span class="equation-line">
      {n(bias)}
      {sensorsOf(structure.value).map((id, axis) => (
        <span key={id}>
          {(normal[axis] ?? 0) < 0 ? " − " : " + "}
          {n(Math.abs(normal[axis] ?? 0))}
          <Name sign={names.value.cell(id)} />
        </span>
      ))}
      {` = ${edges.length > 1 ? "±" : ""}${n(edges[0] ?? 0)}`}
    </span>
  );
}

export function DecisionPlane() {
  const sensors = sensorsOf(structure.value).length;
  const Picture = [null, Response, TwoInputs, Space][sensors];
  const found = separability.latest.value?.value?.outputs[shownColumn.value];
  const isAboutClasses = found && found.verdict.code !== "separability.not_two_classes";
  return (
    <>
      {Picture ? <Picture /> : <Remark>{t("plane.needs_sensors")}</Remark>}
      <div class="caption">
        {Picture && sensors > 1 && <Equation />}
        {sensors === 2 && structure.value.outputs.length > 0 && <NewPointClass />}
      </div>
      {isAboutClasses && (
        <p class={`verdict ${found.separable === false && !hasHiddenLayer.value ? "wrong" : ""}`}>
          {say(found.verdict)}
        </p>
      )}
    </>
  );
}
