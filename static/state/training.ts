/** Choices about how the network is trained. */

import { api, call } from "../api/client";
import type { Doc, Preset, Rule } from "../api/types";
import { withWeights } from "../editing/network";
import { applyPreset } from "../editing/presets";
import { t } from "../text/catalogue";
import { notify } from "./notices";
import { reporting } from "./opening";
import { current, data, edit, restartFrom } from "./stage";
import { commit, cursor, doc, START } from "./work";

export const USUAL_EPOCHS = 100;
export const MOST_EPOCHS = 1_000_000;

export function choosePreset(preset: Preset | undefined): void {
  const before = data.peek();
  if (preset) edit((stage) => applyPreset(stage, preset));
  else restartFrom(() => ({ rule: null }));
  if (data.peek() !== before) notify(t("rule.targets_recoded"));
}

export const setParameter = (name: string, value: unknown): void =>
  edit(({ rule }) => ({ rule: { ...rule, [name]: value } as Rule }));

/** Stopping changes where the run ends, not its steps, so the cursor stays. */
export const setStop = (stop: Doc["stop"]): void =>
  commit({ ...doc.peek(), stop: { ...doc.peek().stop, ...stop } }, cursor.peek());

/** Another order makes another run. */
export const setOrder = (order: Pick<Doc, "shuffle" | "seed">): void =>
  commit({ ...doc.peek(), ...order }, START);

export function zeroWeights(): void {
  restartFrom(({ network }) => ({
    network: withWeights(
      network,
      network.synapses.map(({ frozen }) => (frozen ? undefined : 0)),
    ),
  }));
}

export function drawWeights(): Promise<boolean> {
  return reporting(async () => {
    const [stage, seed] = [current.peek(), (doc.peek().seed ?? 0) + 1];
    const body = {
      network: stage.network,
      start: { decimals: stage.network.synapses.length > 12 ? 2 : 1 },
      seed,
    };
    const { network } = await call(() => api.POST("/api/v1/build/weights", { body }));
    const weights = (network.synapses ?? []).map((synapse) => synapse.weight);
    if (stage === current.peek())
      restartFrom(() => ({ network: withWeights(stage.network, weights) }), { seed });
  });
}
