/** How well the weights on show do on the data. */

import { computed } from "@preact/signals";
import { api, call } from "../api/client";
import { remote } from "../api/remote";
import { arithmeticOf } from "../editing/wire";
import { shownNetwork } from "./frame";
import { training } from "./run";
import { data, rule, targetKind, traits } from "./stage";

export const canBeScored = computed(() => targetKind.value === "outputs" && !traits.value.settles);
export const fittingRule = computed(() => (training.latest.value?.problem ? null : rule.value));

export const scores = remote(
  () => ({
    network: arithmeticOf(shownNetwork.value),
    data: data.value,
    rule: fittingRule.value,
  }),
  (body) => call(() => api.POST("/api/v1/evaluate", { body })),
);
