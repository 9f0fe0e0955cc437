/** What is on show, as a file for another tool. */

import { effect, signal } from "@preact/signals";
import { api, call } from "../api/client";
import { remote } from "../api/remote";
import type { paths } from "../api/schema";
import { LOOK } from "../canvas/look";
import { snapshot } from "../canvas/snapshot";
import { lookUp, titleOf } from "../text/catalogue";
import { frame, shownNetwork } from "./frame";
import { download, reporting } from "./opening";
import { preferences } from "./preferences";
import { isProbing, probedRow, probeInputs } from "./probe";
import { fittingRule } from "./scores";
import { focusedNeuron } from "./selection";
import { current, traits } from "./stage";
import { cursor, doc, opening } from "./work";

type Parameters = paths["/api/v1/export/{format}"]["post"]["parameters"];
type View = NonNullable<Parameters["query"]>;

/** By what they show, each with its file's suffix. */
export const FORMATS = {
  diagram: { svg: "svg", png: "png", tikz: "tex" },
  steps: { print: "html", latex: "tex", markdown: "md", xlsx: "xlsx", csv: "csv", html: "html" },
  network: { python: "py", onnx: "onnx", weights: "csv", results: "csv" },
} as const;
export type Subject = keyof typeof FORMATS;
export type Format = Parameters["path"]["format"] | "png";

export const exportTheme = signal<"light" | "dark">("light");
export const isStructureOnly = signal(false);
/** The first counts from 1, as the player does. Without a count, the format decides. */
export const exportedSteps = signal<{ first: number; count?: number }>({ first: 1 });

effect(() => {
  if (opening.value) exportedSteps.value = { first: 1 };
});

/** A rule that does not fit the network is no reason to refuse its weights or its scores. */
const networkOnShow = () => ({ ...current.value, network: shownNetwork.value, rule: fittingRule.value });

function diagramRequest() {
  const { phases, progress } = frame.value;
  if (!isProbing.value) {
    const isShown = ({ lines }: (typeof phases)[number], place: number) =>
      lines.some((line) => progress(place, line) !== "later");
    const phase = cursor.value.part ? phases.findLastIndex(isShown) + 1 : undefined;
    return { body: doc.value, view: { step: cursor.value.step, phase } };
  }
  const given = probedRow.value < 0 ? { inputs: probeInputs.value } : { row: probedRow.value };
  return { body: networkOnShow(), view: traits.value.settles ? {} : given };
}

function requestFor(subject: Subject) {
  const { first, count } = exportedSteps.value;
  const { body, view } = {
    diagram: diagramRequest,
    steps: () => ({
      body: doc.value,
      view: { start: first - 1, count, inputs: doc.value.data.inputs.length ? [] : probeInputs.value },
    }),
    network: () => ({ body: networkOnShow(), view: {} }),
  }[subject]();
  const query: View = {
    ...view,
    language: preferences.language.chosen.value,
    notation: preferences.notation.chosen.value,
    decimals: preferences.decimals.chosen.value,
    mark: preferences.mark.chosen.value,
    neurons: preferences.neurons.chosen.value,
    neuron: focusedNeuron.value ?? undefined,
    theme: exportTheme.value,
    structure_only: isStructureOnly.value,
  };
  return { body: { ...body, title: titleOf(doc.value.title) }, query };
}

const fetchFile = (format: Exclude<Format, "png">, { body, query }: ReturnType<typeof requestFor>) =>
  call(() =>
    api.POST("/api/v1/export/{format}", { params: { path: { format }, query }, body, parseAs: "blob" }),
  );

const drawnOnServer = async (request: ReturnType<typeof requestFor>) =>
  `data:image/svg+xml,${encodeURIComponent(await (await fetchFile("svg", request)).text())}`;

export const diagramPreview = remote(() => requestFor("diagram"), drawnOnServer);

async function diagramAsPng(): Promise<Blob> {
  if (!isStructureOnly.peek()) return snapshot(LOOK.inks[exportTheme.peek()]);
  const image = Object.assign(new Image(), { src: await drawnOnServer(requestFor("diagram")) });
  await image.decode();
  const canvas = new OffscreenCanvas(3 * image.width, 3 * image.height);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}

export const exportAs = (subject: Subject, format: Format, suffix: string): Promise<boolean> =>
  reporting(async () => {
    const file = format === "png" ? diagramAsPng() : fetchFile(format, requestFor(subject));
    // Several formats are CSV.
    const kind = suffix === "csv" && format !== "csv" ? ` - ${lookUp(`export.${format}`)}` : "";
    download(await file, `${titleOf(doc.peek().title)}${kind}.${suffix}`);
  });

export const exportNumbers = (format: "weights" | "results") => exportAs("network", format, "csv");
