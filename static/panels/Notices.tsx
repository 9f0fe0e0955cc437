import { serverState } from "../api/client";
import type { Network, Problem } from "../api/types";
import { keyOf, remove, setActivation, setFrozen } from "../editing/network";
import { isUnfinished, problem } from "../state/frame";
import { notice } from "../state/notices";
import { data, editNetwork, structure } from "../state/stage";
import { type Key, t } from "../text/catalogue";
import { sayProblem } from "../text/messages";
import { IconButton } from "../widgets/icons";

/** An edit that mends the problem, where one is the obvious choice. */
function mendFor({ code, cells, synapses }: Problem): [Key, (network: Network) => Network] | null {
  const keys = synapses.flatMap((index) => structure.value.synapses[index] ?? []).map(keyOf);
  if (code === "hidden_neuron") return ["mend.freeze", (network) => setFrozen(network, new Set(keys), true)];
  if (code === "no_slope")
    return ["mend.use_sigmoid", (network) => setActivation(network, cells, { kind: "sigmoid" })];
  if (code === "loop") {
    const newest = structure.value.synapses[Math.max(...synapses)];
    return newest
      ? ["mend.cut_loop", (network) => remove(network, new Set(), new Set([keyOf(newest)]))]
      : null;
  }
  if (code !== "needs_step_activation" && code !== "impossible_target") return null;
  const column = structure.value.outputs.indexOf(cells[0] ?? "");
  const fits = (low: number) => data.value.targets.every((row) => row[column] === 1 || row[column] === low);
  const kind = fits(-1) ? "sign" : fits(0) ? "threshold" : null;
  return kind && [`mend.use_${kind}`, (network) => setActivation(network, cells, { kind })];
}

export function ProblemBanner() {
  const fault = problem.value && !isUnfinished(problem.value) ? problem.value : null;
  const mend = fault && mendFor(fault);
  return (
    <div class="problem-place" role="alert">
      {fault && (
        <p class="callout wrong">
          <span>{sayProblem(fault)}</span>
          {mend && (
            <button type="button" onClick={() => editNetwork(mend[1])}>
              {t(mend[0])}
            </button>
          )}
        </p>
      )}
    </div>
  );
}

export function Notices() {
  const [shown, server] = [notice.value, serverState.value];
  const dismiss = () => {
    notice.value = null;
  };
  return (
    <div class="notices" role="status">
      {(server === "compiling" || server === "away") && <p class="notice busy">{t(`server.${server}`)}</p>}
      {shown && (
        <p class={shown.isError ? "notice error" : "notice"}>
          <span>{shown.text}</span>
          <IconButton icon="close" label={t("dialog.dismiss")} onClick={dismiss} />
        </p>
      )}
    </div>
  );
}
