/** The pictures that suit the open network. */

import { computed, effect, untracked } from "@preact/signals";
import type { ComponentType } from "preact";
import { isRecurrent, sensorsOf, takesInput } from "../editing/network";
import { MOST_ROWS_ON_PAPER } from "../editing/timeline";
import { Matrices } from "../panels/Matrices";
import { canBeScored } from "../state/scores";
import { data, isOnPaper, structure, traits } from "../state/stage";
import { openPicture } from "../state/view";
import { opening } from "../state/work";
import { t } from "../text/catalogue";
import { Tabs } from "../widgets/containers";
import { ActivationPlot } from "./ActivationPlot";
import { DecisionPlane } from "./DecisionPlane";
import { Frequencies } from "./Energy";
import { ErrorSurface } from "./ErrorSurface";
import { UMatrix } from "./MapGrid";
import { Results } from "./Results";
import { States } from "./States";
import { MOST_SLICED_SENSORS } from "./slice";
import { Templates } from "./Templates";
import { Unrolled } from "./Unrolled";
import { WeightMatrix } from "./WeightMatrix";

const MOST_WATCHED_OUTPUTS = 8;

const pictures = computed(() => {
  const [network, { family, settles, pictures: own = [] }] = [structure.value, traits.value];
  const isLong = data.value.inputs.length > MOST_ROWS_ON_PAPER || !!data.value.test;
  const [inputs, isSupervised] = [sensorsOf(network).length, family === "supervised"];
  const hasPixels = network.cells.some((cell) => takesInput(cell) && cell.pixel);
  const isSliced = isSupervised || (!settles && !hasPixels && family !== "unsupervised");
  const isScored =
    canBeScored.value && (isLong || !isSupervised || network.cells.some((cell) => "column" in cell));
  const offered: [string, ComponentType, boolean][] = [
    ["unrolled", Unrolled, isRecurrent(network)],
    ["states", States, hasPixels && !!settles && !own.includes("templates")],
    [
      "frequencies",
      Frequencies,
      own.includes("frequencies") && network.outputs.length <= MOST_WATCHED_OUTPUTS,
    ],
    [
      "plane",
      DecisionPlane,
      !isRecurrent(network) && (isSliced ? inputs <= MOST_SLICED_SENSORS : inputs === 2),
    ],
    ["map", UMatrix, own.includes("map")],
    [
      "templates",
      Templates,
      own.includes("templates") && inputs > 2 && network.synapses.some(({ frozen }) => !frozen),
    ],
    ["weights", WeightMatrix, !isSupervised && !network.synapses.some(({ shared }) => shared)],
    ["results", Results, isScored],
    ["surface", ErrorSurface, isSupervised],
    ["matrices", Matrices, isSupervised],
    ["activation", ActivationPlot, isSupervised || family === "reinforcement"],
  ];
  return Object.fromEntries(offered.filter(([, , suits]) => suits));
});

effect(() => {
  if (!(openPicture.value in pictures.value)) openPicture.value = Object.keys(pictures.value)[0] as string;
});

// With many inputs, scores or the weights say more than a slice through them does.
effect(() => {
  if (!opening.value) return;
  untracked(() => {
    const offered = Object.keys(pictures.value);
    const isWide = sensorsOf(structure.value).length > 2;
    if (traits.value.family !== "supervised") {
      const wanted = !isWide
        ? []
        : isOnPaper.value
          ? ["frequencies", "weights"]
          : ["states", "frequencies", "map", "templates"];
      const isScored = isWide && !!data.value.test && offered.includes("results");
      openPicture.value = isScored
        ? "results"
        : ([...wanted, ...offered].find((name) => offered.includes(name)) as string);
    } else if (isWide && offered.includes("results")) openPicture.value = "results";
    else if (!["surface", "matrices", "activation"].includes(openPicture.value))
      openPicture.value = offered[0] as string;
  });
});

export const Pictures = () => (
  <Tabs class="pictures" label={t("tab.pictures")} open={openPicture} panels={pictures.value} />
);
