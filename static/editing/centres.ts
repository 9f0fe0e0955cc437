/** LVQ and RBF can take their first centres from the data, which must not override centres that were typed. */

import type { Network, Rule } from "../api/types";
import { neuronsOf } from "./network";
import { activeParameters, spelledOut, withoutIdle } from "./presets";
import { rules, traitsOf } from "./traits";

/** The same rule, starting from the drawn centres. Undefined if it does so already. */
export function startingAsDrawn(rule: Rule | null): Rule | undefined {
  const choices = traitsOf(rule).centres_from_data_if;
  if (!rule || !choices) return undefined;
  const full = spelledOut(rules.peek(), rule);
  const found = activeParameters(rules.peek(), rule).find(
    ([name]) => name in choices && choices[name] === full[name],
  );
  return found && withoutIdle(rules.peek(), { ...rule, [found[0]]: "given" });
}

export function hasOtherCentres(network: Network, weights: number[]): boolean {
  const centres = new Set(
    neuronsOf(network).flatMap(({ id, combines = "sum" }) => (combines === "sum" ? [] : id)),
  );
  return (
    network.synapses.length === weights.length &&
    network.synapses.some(({ target, weight }, index) => centres.has(target) && weight !== weights[index])
  );
}
