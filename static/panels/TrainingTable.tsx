/** The table that a student would write: one row for each step near the current one. */

import { computed } from "@preact/signals";
import { memo } from "preact/compat";
import { useRef } from "preact/hooks";
import type { Network, Quantity, Schemas, TraceStep } from "../api/types";
import { stageAfter } from "../editing/timeline";
import { problem } from "../state/frame";
import { isLive } from "../state/live";
import { jumpTo, rewind } from "../state/player";
import { numberStyle, preferences } from "../state/preferences";
import { pages, training } from "../state/run";
import { mainNeuron, type Target } from "../state/selection";
import { cursor, doc } from "../state/work";
import { n, t } from "../text/catalogue";
import { cellName, say, sayProblem } from "../text/messages";
import { Names, type Sign, spoken } from "../text/notation";
import { Remark, Scrolls } from "../widgets/containers";
import { Name, pointingAt } from "../widgets/math";

interface Column {
  sign: Sign;
  read: (step: TraceStep) => number | string | undefined;
  /** The value before the stage's first step. */
  start?: (step: TraceStep) => number | undefined;
  target?: Target;
  opensGroup?: boolean;
}

const MOST_SYNAPSES = 12;
const MOST_WRAPPED_NUMBERS = 5;
const MOST_UNWRAPPED_LETTERS = 12;

/** A wide network's table keeps to one neuron. */
const isWide = (network: Network) => network.synapses.length > MOST_SYNAPSES;

function columnsOf(
  network: Network,
  names: Names,
  sample: TraceStep | undefined,
  main: string | undefined,
): Column[] {
  const neurons = network.cells
    .filter((cell) => cell.kind === "neuron" && (!isWide(network) || cell.id === main))
    .map((cell) => cell.id);
  const synapses = [...network.synapses.entries()]
    .filter(([, { target }]) => neurons.includes(target))
    .slice(0, MOST_SYNAPSES);
  const sources = new Set(synapses.map(([, { source }]) => source));
  const dummy = network.cells.find((cell) => cell.kind === "dummy" && sources.has(cell.id));
  const inputs = network.cells.filter(
    (cell) => cell.kind !== "dummy" && sources.has(cell.id) && !neurons.includes(cell.id),
  );
  const ofCell =
    (name: Quantity["name"], part: "values" | "nets" | "targets" | "deltas") =>
    (cell: string): Column => ({
      sign: names.quantity({ name, cell }),
      read: (step) => step[part]?.[cell],
    });
  const ofSynapses = (name: Quantity["name"], part: "changes" | "accumulated" | "weights" | "moments") =>
    synapses.map(
      ([synapse]): Column => ({
        sign: names.quantity({ name, synapse }),
        read: (step) => (part === "moments" ? step.moments?.[name] : step[part])?.[synapse],
        start: part === "weights" ? (step) => step.weights_before[synapse] : undefined,
        target: { kind: "synapse", index: synapse },
      }),
    );
  const groups = [
    [...(dummy ? [dummy] : []), ...inputs].map((cell) => ofCell("value", "values")(cell.id)),
    network.outputs.filter((id) => neurons.includes(id)).map(ofCell("target", "targets")),
    neurons.flatMap((id) => [ofCell("net", "nets")(id), ofCell("value", "values")(id)]),
    sample?.deltas ? neurons.map(ofCell("delta", "deltas")) : [],
    // In a batch, Δw is the running sum, as in the formula beside the table.
    ofSynapses(
      sample?.moments?.first_moment ? "gradient" : "change",
      sample?.accumulated ? "accumulated" : "changes",
    ),
    ...Object.keys(sample?.moments ?? {}).map((name) => ofSynapses(name as Quantity["name"], "moments")),
    ofSynapses("weight", "weights"),
    [{ sign: { base: "E" }, read: (step: TraceStep) => step.error }],
  ];
  return groups.flatMap((group) => group.map((column, place) => ({ ...column, opensGroup: place === 0 })));
}

function written({ cell, numbers, count }: Schemas["Entry"], names: Names): string {
  if (cell) return spoken(names.cell(cell));
  const listed = [...numbers.map(n), ...(count > numbers.length ? ["…"] : [])];
  return count > 1 ? `(${listed.join(numberStyle.value.mark === "," ? "; " : ", ")})` : (listed[0] ?? "");
}

/** For the rules that say what their table holds. */
const ownColumnsOf = (names: Names, sample: TraceStep | undefined): Column[] =>
  (sample?.row ?? []).map(({ name }, place) => ({
    sign: { ...names.quantity({ name }), sub: undefined },
    read: ({ row }) => row?.[place] && written(row[place], names),
    opensGroup: true,
  }));

const pageStart = computed(() => pages.value?.startOf(Math.max(0, cursor.value.step - 1)) ?? 0);

/** The fetched steps around the cursor, stage by stage, with learning apart from recall. */
const stretches = computed(() => {
  const steps = pages.value?.around(pageStart.value);
  if (!steps) return null;
  return [...Map.groupBy(steps, (step) => `${step.stage} ${step.probe === undefined}`)].map(([key, rows]) => {
    const number = rows[0]?.stage ?? 0;
    const { network, rule } = stageAfter(doc.value, number);
    const names = new Names(network, preferences.notation.chosen.value, rule?.kind);
    const first = number ? (doc.value.changes[number - 1]?.step ?? 0) : 0;
    const isOwn = !!rows[0]?.row;
    const columns = isOwn
      ? ownColumnsOf(names, rows[0])
      : columnsOf(network, names, rows[0], mainNeuron.value?.id);
    return { key, first, rows, columns, isOwn, isCut: !isOwn && isWide(network) };
  });
});

const cellsOf = (columns: Column[], read: (column: Column) => number | string | undefined) =>
  columns.map((column, place) => {
    const value = read(column);
    const isLong = typeof value === "string" && value.length > MOST_UNWRAPPED_LETTERS;
    return (
      <td key={place} class={`${column.opensGroup ? "opens" : ""} ${isLong ? "long" : ""}`}>
        {typeof value === "number" ? n(value) : value}
      </td>
    );
  });

const Row = memo(({ step, columns, state }: { step: TraceStep; columns: Column[]; state: string }) => {
  const filled = columns.findLastIndex((column) => column.read(step) !== "") + 1;
  const left = columns.length - filled;
  // A step that computed nothing says why, in the room that its numbers leave.
  const saysWhy = left > 1;
  return (
    <tr class={state} aria-current={state === "now"} onClick={() => jumpTo(step.step + 1)}>
      {step.probe === undefined && <td>{step.epoch + 1}</td>}
      <td>{step.example + 1}</td>
      {cellsOf(saysWhy ? columns.slice(0, filled) : columns, (column) => column.read(step))}
      {saysWhy && (
        <td colSpan={left} class="opens words reason">
          {say(step.verdict)}
        </td>
      )}
    </tr>
  );
});

function Stretch({ first, rows, columns, isOwn }: NonNullable<typeof stretches.value>[number]) {
  const { step: now, record } = cursor.value;
  const opening = rows[0]?.step === first && !isOwn ? rows[0] : undefined;
  const stateOf = (step: number, isOnIt: boolean) =>
    step === now && isOnIt ? "now" : step > now ? "later" : "done";
  const wraps = rows[0]?.row?.every(({ count }) => count <= MOST_WRAPPED_NUMBERS);
  const openingState = first === now && record ? "later" : stateOf(first, true);
  return (
    <table
      class={`numbers training ${columns.length > 13 || isOwn ? "dense" : ""} ${wraps ? "vectors" : ""}`}
    >
      <thead>
        <tr>
          {rows[0]?.probe === undefined && <th>{t("table.epoch")}</th>}
          <th>{rows[0]?.probe === undefined ? "#" : t("table.probe")}</th>
          {columns.map(({ sign, target, opensGroup }, place) => (
            <th key={place} class={opensGroup ? "opens" : undefined} {...(target && pointingAt(target))}>
              <Name sign={sign} />
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {opening && (
          <tr
            class={openingState}
            aria-current={openingState === "now"}
            onClick={() => (first ? jumpTo(first, { edited: true }) : rewind())}
          >
            <td colSpan={2} class="words">
              {t(first ? "table.edited" : "table.start")}
            </td>
            {cellsOf(columns, (column) => column.start?.(opening))}
          </tr>
        )}
        {rows.map((step) => (
          <Row key={step.step} step={step} columns={columns} state={stateOf(step.step + 1, !!record)} />
        ))}
      </tbody>
    </table>
  );
}

export function TrainingTable() {
  // The old rows stay for the moment that the new ones take, so that the table does not blink.
  const last = useRef(stretches.value);
  const fault = training.latest.value?.problem;
  if (!doc.value.rule || fault) {
    last.current = null;
    return <Remark>{fault ? sayProblem(problem.value ?? fault) : t("table.no_rule")}</Remark>;
  }
  if (isLive.value) return <Remark>{t("table.live")}</Remark>;
  last.current = stretches.value ?? (training.fresh.value?.value?.steps === 0 ? null : last.current);
  const shown = last.current ?? [];
  return (
    <>
      {shown.some(({ isCut }) => isCut) && mainNeuron.value && (
        <Remark>
          {t("table.one_neuron", { name: cellName(mainNeuron.value.id), count: MOST_SYNAPSES })}
        </Remark>
      )}
      <Scrolls
        label={t("table.steps")}
        follows={`${cursor.value.step} ${!cursor.value.record} ${shown[0]?.rows[0]?.step}`}
      >
        {shown.map((stretch) => (
          <Stretch {...stretch} key={stretch.key} />
        ))}
      </Scrolls>
    </>
  );
}
