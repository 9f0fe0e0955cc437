import type { Network, Problem } from "../api/types";
import { withLowsOfOutputs } from "../editing/data";
import { asMadaline, asRadialBasis, hiddenOf } from "../editing/forms";
import { keyOf, remove, setActivation, setFlag } from "../editing/network";
import { rules } from "../editing/traits";
import { isUnfinished, problem } from "../state/frame";
import { data, edit, editNetwork, structure } from "../state/stage";
import { choosePreset, zeroWeights } from "../state/training";
import { showDialog } from "../state/view";
import { type Key, t } from "../text/catalogue";
import { sayProblem } from "../text/messages";

const NEEDS_ANOTHER_SHAPE =
  /^(associative|auto|bam|hopfield|maxnet|lvq|art|neocognitron)_shape$|^needs_rivals$/;

type Mend = [Key, () => void];

/** The edits that mend the problem, where there are obvious ones. */
function mendsFor({ code, cells, synapses }: Problem): Mend[] {
  const keysOf = (indices: number[]) =>
    new Set(indices.flatMap((index) => structure.value.synapses[index] ?? []).map(keyOf));
  const mend = (key: Key, change: (network: Network) => Network): Mend => [key, () => editNetwork(change)];
  const useRule = (kind: string): Mend[] => {
    const preset = rules.value.find((summary) => summary.kind === kind)?.presets[0];
    return [[`mend.use_${kind}` as Key, () => choosePreset(preset)]];
  };
  if (code === "hidden_neuron")
    return [mend("mend.freeze", (network) => setFlag(network, keysOf(synapses), "frozen", true))];
  if (code === "no_slope") {
    // A plain sigmoid could never reach a target of −1.
    const kind = data.value.targets.some((row) => row.some((target) => target < 0))
      ? "bipolar_sigmoid"
      : "sigmoid";
    return [mend(`mend.use_${kind}`, (network) => setActivation(network, cells, { kind }))];
  }
  if (code === "rbf_shape" && hiddenOf(structure.value).length) return [mend("mend.make_rbf", asRadialBasis)];
  if (code === "madaline_activation" || code === "madaline_output")
    return [
      [
        "mend.make_madaline",
        () => edit((stage) => withLowsOfOutputs({ ...stage, network: asMadaline(stage.network) })),
      ],
    ];
  if (code === "pseudoinverse_needs_zeros") return [["start.zero", zeroWeights]];
  if (code === "asymmetric_weights")
    return [mend("mend.make_two_way", (network) => setFlag(network, keysOf(synapses), "two_way", true))];
  if (code === "only_recalls")
    return [
      [
        "mend.rows_to_probes",
        () =>
          edit(({ data }) => ({
            data: {
              inputs: [],
              targets: [],
              probes: { inputs: [...data.inputs, ...(data.probes?.inputs ?? [])] },
            },
          })),
      ],
    ];
  if (NEEDS_ANOTHER_SHAPE.test(code)) return [["mend.build", showDialog("new")]];
  if (code === "needs_bptt") return useRule("bptt");
  if (code === "distance_has_no_delta") return useRule("rbf");
  if (code === "bias_into_distance")
    return [mend("mend.remove", (network) => remove(network, new Set(), keysOf(synapses)))];
  if (code === "loop") {
    const newest = keysOf([Math.max(...synapses)]);
    return [
      mend("mend.delay", (network) => setFlag(network, newest, "delayed", true)),
      mend("mend.cut_loop", (network) => remove(network, new Set(), newest)),
    ];
  }
  if (code !== "needs_step_activation" && code !== "impossible_target") return [];
  const column = structure.value.outputs.indexOf(cells[0] ?? "");
  const fits = (low: number) => data.value.targets.every((row) => row[column] === 1 || row[column] === low);
  const kind = fits(-1) ? "sign" : fits(0) ? "threshold" : null;
  return kind ? [mend(`mend.use_${kind}`, (network) => setActivation(network, cells, { kind }))] : [];
}

export function ProblemBanner() {
  const fault = problem.value && !isUnfinished(problem.value) ? problem.value : null;
  return (
    <div class="problem-place" role="alert">
      {fault && (
        <p class="callout wrong">
          <span>{sayProblem(fault)}</span>
          {mendsFor(fault).map(([key, mend]) => (
            <button key={key} type="button" onClick={mend}>
              {t(key)}
            </button>
          ))}
        </p>
      )}
    </div>
  );
}
