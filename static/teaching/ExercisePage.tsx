import { useState } from "preact/hooks";
import { serverState } from "../api/client";
import { isSittingExam } from "../classroom/room";
import { showDialog } from "../state/view";
import { t } from "../text/catalogue";
import { sayProblem } from "../text/messages";
import { Remark } from "../widgets/containers";
import { IconButton } from "../widgets/icons";
import { forgetPractice } from "./practices";
import { Marked, nameOf, SheetView } from "./SheetView";
import {
  answers,
  askForHint,
  attemptId,
  beginTask,
  check,
  exercise,
  hint,
  isHeldBack,
  isOver,
  isSaved,
  isTaskShown,
  marking,
  newSeed,
  rightAnswers,
  type Sheet,
  shown,
  task,
  tooLate,
  type,
} from "./task";

const blanksOf = (sheet: Sheet) =>
  new Map(
    sheet.rows.flatMap((row) => row.boxes.flatMap((box) => (box.id ? [[box.id, nameOf(row, box)]] : []))),
  );

export const leaveTask = (): void => {
  isTaskShown.value = false;
};

export const HintButton = ({ blank }: { blank: string }) =>
  isSittingExam.value ? null : (
    <button type="button" onClick={() => askForHint(blank)}>
      {t("sheet.hint")}
    </button>
  );

export function HintLines({ name }: { name?: string }) {
  if (!hint.value) return null;
  const { stage, stages, lines } = hint.value;
  const close = () => {
    hint.value = null;
  };
  return (
    <div class="callout quiet hint-lines">
      <IconButton icon="close" label={t("sheet.close_hint")} onClick={close} />
      <b>{[t("sheet.hint_stage", { stage, stages }), name].filter(Boolean).join(" · ")}</b>
      {lines.map((html, place) => (
        <p key={place}>
          <Marked html={html} />
        </p>
      ))}
    </div>
  );
}

/** About the blank in hand if there is something to say of it, else about the first wrong one. */
function Verdict({ names, focused }: { names: Map<string, string>; focused?: string }) {
  if (!marking.value) return null;
  const { score, total, first_wrong, marks } = marking.value;
  const isTelling = (blank = "") => !!marks[blank]?.remark || marks[blank]?.verdict === "wrong";
  const blank = [focused, first_wrong ?? undefined, ...names.keys()].find(isTelling) ?? "";
  const [likely, other] = marks[blank]?.slips ?? [];
  const counted = (wanted: string) => Object.values(marks).filter(({ verdict }) => verdict === wanted).length;
  const about = marks[blank]?.verdict === "wrong" ? "sheet.also_wrong" : "sheet.about";
  const said = [
    blank && t(blank === first_wrong ? "sheet.first_wrong" : about, { name: names.get(blank) ?? "" }),
    marks[blank]?.remark,
    likely && t("sheet.likely", { slip: likely.text }),
    other && t("sheet.or", { slip: other.text }),
    counted("follows") && t("sheet.follows", { count: counted("follows") }),
    !blank && counted("unanswered") && t("sheet.unanswered", { count: counted("unanswered") }),
  ];
  return (
    <p class={`callout marking ${score === total ? "right" : first_wrong ? "" : "quiet"}`}>
      <b>{t(score === total ? "sheet.all_right" : "sheet.score", { score, total })}</b>{" "}
      {said.filter(Boolean).join(" ")}
    </p>
  );
}

function TooLate({ names }: { names: Map<string, string> }) {
  const late = [...names].filter(([blank]) => tooLate.value?.[blank]?.text);
  if (!late.length) return null;
  return (
    <div class="callout too-late">
      {t("sheet.too_late_answers")}
      <ul>
        {late.map(([blank, name]) => (
          <li key={blank}>
            {name} = <b>{tooLate.value?.[blank]?.text}</b>
          </li>
        ))}
      </ul>
    </div>
  );
}

export function PracticeButtons({ left = 0 }: { left?: number }) {
  const practice = exercise.value;
  if (!practice) return null;
  const goOn = () => {
    forgetPractice(task.peek()?.id ?? "");
    beginTask({ exercise: { ...practice, given: (practice.given ?? 0) + 1 } });
  };
  if (practice.asked === 1)
    return left ? (
      <button type="button" onClick={goOn}>
        {t("sheet.next_value")}
      </button>
    ) : null;
  const varied = { ...practice, seed: newSeed(), vary: !practice.generator };
  return (
    <>
      <button type="button" onClick={() => beginTask({ exercise: varied })}>
        {t(practice.generator ? "sheet.new_numbers" : "sheet.new_weights")}
      </button>
      <button type="button" onClick={showDialog("handout")}>
        {t("handout.open")}
      </button>
    </>
  );
}

function Filling({ sheet, isLocked }: { sheet: Sheet; isLocked: boolean }) {
  const [focused, setFocused] = useState<string>();
  const names = blanksOf(sheet);
  const isOpen = (blank: string) =>
    (isLocked && blank === focused) ||
    !answers.value[blank]?.trim() ||
    marking.value?.marks[blank]?.verdict === "wrong";
  const wanted = [focused ?? "", ...names.keys()].find((blank) => names.has(blank) && isOpen(blank));
  const hinted = wanted ?? (focused && names.has(focused) ? focused : [...names.keys()][0]);
  const submit = (event: Event) => {
    event.preventDefault();
    if (isLocked) return;
    setFocused(undefined);
    hint.value = null;
    check();
  };
  const filling = {
    answers: answers.value,
    marks: marking.value?.marks,
    isLocked,
    rightAnswers: rightAnswers.fresh.value?.value?.answers,
    onType: type,
    onFocus: setFocused,
  };
  const waiting = serverState.value === "away" ? "sheet.offline" : "sheet.saving";
  const answered = [...names.keys()].filter((blank) => answers.value[blank]?.trim()).length;
  return (
    <form onSubmit={submit}>
      <TooLate names={names} />
      <SheetView sheet={sheet} filling={filling} />
      <div class="sheet-foot">
        <div aria-live="polite">
          <Verdict names={names} focused={focused} />
          <HintLines name={names.get(hint.value?.blank ?? "")} />
        </div>
        <div class="actions">
          {!isLocked && !isHeldBack.value && (
            <button type="submit" class="primary">
              {t("sheet.check")}
            </button>
          )}
          <HintButton blank={hinted ?? ""} />
          <PracticeButtons left={sheet.left} />
          {attemptId.value && (
            <span class="aside saving" role="status">
              {t(isLocked ? "sheet.over" : isSaved.value ? "sheet.saved" : waiting, {
                answered,
                total: names.size,
              })}
              {isHeldBack.value && ` ${t("sheet.held_back")}`}
            </span>
          )}
        </div>
      </div>
    </form>
  );
}

export function ExercisePage() {
  const { value, problem } = shown.value ?? {};
  return (
    <article class="exercise">
      <div class="exercise-head">
        <h2>{[value?.sheet.title, value?.name].filter(Boolean).join(" · ") || t("learn.exercises")}</h2>
        <button type="button" onClick={leaveTask}>
          {t("sheet.leave")}
        </button>
      </div>
      {problem && <Remark>{sayProblem(problem, false)}</Remark>}
      {value && <p>{value.sheet.task}</p>}
      {value && <Filling sheet={value.sheet} isLocked={isOver.value} />}
    </article>
  );
}
