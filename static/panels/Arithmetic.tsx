/** The worked arithmetic of the step, or of the forward pass, that is on show. */

import { signal } from "@preact/signals";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Expression, Line, Phase } from "../api/types";
import { sensorsOf } from "../editing/network";
import { frame } from "../state/frame";
import { isLive } from "../state/live";
import { isPlaying } from "../state/player";
import { isProbing, probeInputs, setInput, stopProbing } from "../state/probe";
import { currentRecall } from "../state/recall";
import { explainsAll, isOpen, summary } from "../state/run";
import { mainNeuron } from "../state/selection";
import { data, isOnPaper, names, rule, structure, traits } from "../state/stage";
import { MOST_EPOCHS, restartWithEdits, setStop } from "../state/training";
import { cursor, doc, opening } from "../state/work";
import { type Key, t } from "../text/catalogue";
import { cellName, say } from "../text/messages";
import { Remark, Scrolls } from "../widgets/containers";
import { Captioned, NumberField } from "../widgets/fields";
import { FormulaView, Name } from "../widgets/math";
import { LiveStatus } from "./LiveStatus";
import { ProblemBanner } from "./ProblemBanner";

const MOST_LINES = 12;
const MOST_TERMS = 32;
const MOST_INPUT_FIELDS = 16;
const showsEverything = signal(false);

function ShowAll({ count }: { count: number }) {
  const show = () => {
    showsEverything.value = true;
  };
  return (
    <button type="button" class="link" onClick={show}>
      {t("arithmetic.show_all", { count })}
    </button>
  );
}

/** The most operands that any part of it has. */
const widthOf = (tree: Expression): number =>
  typeof tree === "object" && "op" in tree
    ? Math.max(tree.args.length, ...tree.args.slice(0, 2).map(widthOf))
    : 0;

function WorkedLine({ line }: { line: Line }) {
  const terms = widthOf(line.expression);
  if (terms <= MOST_TERMS || showsEverything.value) return <FormulaView formula={line} />;
  return (
    <>
      <FormulaView formula={{ result: line.result, expression: line.result }} /> <ShowAll count={terms} />
    </>
  );
}

function PhaseView({ phase, index }: { phase: Phase; index: number }) {
  const { progress, record } = frame.value;
  const states = phase.lines.map((line) => progress(index, line));
  const state = (["now", "done"] as const).find((wanted) => states.includes(wanted)) ?? "later";
  const worked = phase.lines.filter((_, place) => states[place] !== "later");
  const shown = showsEverything.value ? worked : worked.slice(0, MOST_LINES);
  const isNow = state === "now" && !!record;
  return (
    <li class={`phase ${state}`} aria-current={isNow && !!cursor.value.part}>
      <h3>
        {index + 1} · {t(`phase.${phase.kind}`)}
        {phase.time && `, t = ${phase.time}`}
        {phase.iteration && ` ${phase.iteration}`} <FormulaView formula={phase.formula} />
      </h3>
      {shown.map((line, place) => (
        <p key={place}>
          <WorkedLine line={line} />
        </p>
      ))}
      {shown.length < worked.length && <ShowAll count={worked.length} />}
    </li>
  );
}

function Heading() {
  const { record, phases, progress } = frame.value;
  const { step } = cursor.value;
  if (record) {
    const isJudged =
      !cursor.value.part ||
      phases.some(
        (phase, index) =>
          phase.kind === "compare" && phase.lines.every((line) => progress(index, line) !== "later"),
      );
    return (
      <h2>
        {record.probe === undefined
          ? t(traits.value.stores && traits.value.settles ? "arithmetic.storing" : "arithmetic.step", {
              epoch: record.epoch + 1,
              example: record.example + 1,
            })
          : t((currentRecall.value?.steps ?? 1) > 1 ? "arithmetic.recall_step" : "arithmetic.recall", {
              probe: record.probe + 1,
              step: record.step - (currentRecall.value?.first_step ?? 0),
            })}
        {isJudged && <span class="aside"> · {say(record.verdict)}</span>}
      </h2>
    );
  }
  const when = cursor.value.record ? "arithmetic.after" : step ? "arithmetic.edited" : "arithmetic.start";
  return (
    <h2>
      {t(traits.value.settles ? "arithmetic.at_rest" : "forward.title")}
      {doc.value.rule && (
        <span class="aside"> · {t(when, { step: step - (cursor.value.part ? 1 : 0) })}</span>
      )}
    </h2>
  );
}

function Inputs() {
  const sensors = sensorsOf(structure.value);
  return (
    <div class="inputs">
      {(sensors.length > MOST_INPUT_FIELDS ? [] : sensors).map((id, column) => (
        <Captioned key={id} caption={<Name sign={names.value.cell(id)} />}>
          <NumberField
            label={t("forward.input", { name: cellName(id) })}
            value={probeInputs.value[column]}
            onCommit={(value) => setInput(id, value)}
          />
        </Captioned>
      ))}
      {cursor.value.record && (
        <button type="button" class="link" onClick={stopProbing}>
          {t("forward.back_to_step")}
        </button>
      )}
    </div>
  );
}

const WANTS_MORE_EPOCHS = [
  "more_epochs",
  "still_descending",
  "no_epochs_left",
  "epoch_limit",
  "perceptron_limit",
  "still_clustering",
  "solved_unmeasured",
  "layers_left",
];
const IS_SUCCESS = [
  "converged",
  "levelled_off",
  "hebb_right",
  "least_squares",
  "stored",
  "exemplars_stored",
  "answered_stored",
  "stable_stored",
  "stable",
  "winner",
  "global_minimum",
  "clusters_stable",
];
const IS_NEUTRAL = [
  "epochs_done",
  "weights_rest",
  "answered",
  "answer",
  "cluster",
  "clustered",
  "classified",
  "sampled",
  "cooled",
  "likelihood",
  "principal_component",
];

function Outcome() {
  const run = summary.value;
  const [{ step, part }, recall] = [cursor.value, currentRecall.value];
  if (!run || run.problem || part) return null;
  const isOver =
    !isOpen(run) && step >= (recall && run.stopped === "diverged" ? run.steps : run.learning_steps);
  const ofRun =
    isOver && (!recall || run.stopped === "diverged") && (step > 0 || !run.recalls.length) && run.outcome;
  const outcome = ofRun || (recall && step === recall.first_step + recall.steps && recall.outcome);
  if (!outcome) return null;
  const code = outcome.code.replace("outcome.", "");
  const epochs = Math.min(MOST_EPOCHS, Math.max(10, 2 * run.epochs));
  return (
    <p class={`callout ${IS_SUCCESS.includes(code) ? "right" : IS_NEUTRAL.includes(code) ? "quiet" : ""}`}>
      <span>{say(outcome)}</span>
      {WANTS_MORE_EPOCHS.includes(code) && epochs > run.epochs && (
        <button type="button" onClick={() => setStop({ epochs })}>
          {t("stop.allow", { epochs })}
        </button>
      )}
    </p>
  );
}

/** Offered where an edit was just made, and wherever the run ends before it reaches one. */
function RestartOffer() {
  const [{ step, record }, { changes }, run] = [cursor.value, doc.value, summary.value];
  const unreached =
    run && !run.problem && !isOpen(run) ? changes.find((change) => change.step > run.steps) : undefined;
  if (!unreached && (record || !step)) return null;
  return (
    <p class="callout quiet">
      <span>{unreached ? t("start.edit_unreached", { step: unreached.step }) : t("start.goes_on")}</span>
      <button type="button" onClick={restartWithEdits}>
        {t("start.with_edits")}
      </button>
    </p>
  );
}

/** Ask for the height of the longest step so far, so that the plots below do not jump at every step. */
function useRoomForLongestStep() {
  const panel = useRef<HTMLDivElement>(null);
  const longest = useMemo(() => ({ rems: 0 }), [structure.value.synapses.length, rule.value, opening.value]);
  useLayoutEffect(() => {
    const box = panel.current as HTMLDivElement;
    const observer = new ResizeObserver(() => {
      const [heading, worked] = [box.firstElementChild, box.querySelector(".worked")];
      const rem = Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
      longest.rems = Math.max(
        longest.rems,
        ((heading?.clientHeight ?? 0) + (worked?.clientHeight ?? 0)) / rem + 0.8,
      );
      box.style.setProperty("--needed", `${longest.rems}rem`);
    });
    observer.observe(box.querySelector(".worked") as Element);
    return () => observer.disconnect();
  }, [longest]);
  return panel;
}

export const Arithmetic = () => (isLive.value ? <LiveStatus /> : <Worked />);

function firstHint(): Key {
  const isLearnt = cursor.value.step >= (summary.value?.learning_steps || Infinity);
  if (data.value.inputs.length && !isLearnt) return "arithmetic.step_to_learn";
  return data.value.probes ? "arithmetic.step_to_recall" : "arithmetic.needs_patterns";
}

function Worked() {
  const panel = useRoomForLongestStep();
  const { phases } = frame.value;
  const neuron = mainNeuron.value;
  return (
    <div
      ref={panel}
      class={`arithmetic ${isOnPaper.value ? "" : "long"}`}
      aria-live={isPlaying.value || !cursor.value.record ? "off" : "polite"}
    >
      <Heading />
      <Scrolls label={t("arithmetic.name")} follows={cursor.value}>
        <div class="worked">
          <ProblemBanner />
          <Outcome />
          <RestartOffer />
          {isProbing.value && (traits.value.settles ? <Remark>{t(firstHint())}</Remark> : <Inputs />)}
          {!neuron && <Remark>{t("arithmetic.no_neuron")}</Remark>}
          {neuron && !explainsAll.value && traits.value.family === "supervised" && (
            <Remark>{t("arithmetic.one_neuron", { name: cellName(neuron.id) })}</Remark>
          )}
          <ol>
            {phases.map((phase, index) => (
              <PhaseView key={index} phase={phase} index={index} />
            ))}
          </ol>
        </div>
      </Scrolls>
    </div>
  );
}
