/** A strip above the workbench, for a lesson's step or a design task. */

import type { Schemas } from "../api/types";
import { notify } from "../state/notices";
import { showDialog } from "../state/view";
import { lookUp, t } from "../text/catalogue";
import { IconButton } from "../widgets/icons";
import { handInDesign } from "./design";
import { HintButton, HintLines, leaveTask, PracticeButtons } from "./ExercisePage";
import {
  answer,
  figure,
  goTo,
  inLanguage,
  isAway,
  isDone,
  leaveLesson,
  lesson,
  place,
  progress,
  step,
  verdict,
} from "./lesson";
import {
  attemptId,
  beginTask,
  check,
  isDesign,
  isHeldBack,
  isOver,
  marking,
  newSeed,
  shown,
  tooLate,
} from "./task";

function Question({ asked }: { asked: Schemas["LessonStep"] }) {
  const give = (text: string) => {
    answer.value = text;
  };
  if (asked.choices?.length)
    return (
      <>
        {asked.choices.map((words, index) => (
          <button
            key={index}
            type="button"
            class="choice"
            aria-pressed={answer.value === `${index + 1}`}
            onClick={() => give(`${index + 1}`)}
          >
            {inLanguage(words)}
          </button>
        ))}
      </>
    );
  const submit = (event: Event) => {
    event.preventDefault();
    give(String(new FormData(event.currentTarget as HTMLFormElement).get("answer")));
  };
  return (
    <form class="actions" onSubmit={submit}>
      <input
        name="answer"
        type="text"
        class="number"
        maxLength={40}
        autocomplete="off"
        aria-label={t("lesson.answer")}
      />
      <button type="submit">{t("sheet.check")}</button>
    </form>
  );
}

function Ending({ id, shownLesson }: { id: string; shownLesson: Schemas["Lesson"] }) {
  const [done, total] = [progress.value[id]?.length ?? 0, shownLesson.steps.length];
  const practise = (generator: NonNullable<typeof shownLesson.practice>[number]) => {
    leaveLesson();
    beginTask({ exercise: { generator, seed: newSeed() } });
  };
  return (
    <div class="actions">
      <b class="task">{t(done < total ? "lesson.partly" : "lesson.finished", { done, total })}</b>
      {shownLesson.practice?.map((generator) => (
        <button key={generator} type="button" onClick={() => practise(generator)}>
          {t("lesson.practise", { title: lookUp(`generator.${generator}.title`) })}
        </button>
      ))}
      <button type="button" class="primary" onClick={showDialog("learn")}>
        {t("lesson.all")}
      </button>
    </div>
  );
}

function LessonGuide() {
  const [at, whole, now] = [place.value, lesson.value, step.value];
  if (!at || !whole) return null;
  const isMissed = answer.value !== null && verdict.fresh.value?.value?.is_done === false;
  const toggleFigure = () => {
    figure.value = figure.value ? null : (now?.figure ?? null);
  };
  return (
    <aside class="coach" aria-label={t("learn.lessons")}>
      <div class="guide-text" key={`${at.id} ${at.step}`} aria-live="polite">
        <h2>
          {inLanguage(whole.title)}{" "}
          <span class="aside">{now && `${at.step + 1} / ${whole.steps.length}`}</span>
        </h2>
        {now ? (
          <>
            <p>{inLanguage(now.say)}</p>
            <div class="actions">
              <b class="task">{inLanguage(now.do)}</b>
              {now.goal.answer != null && !isDone.value && <Question asked={now} />}
              {isAway.value && !isDone.value && (
                <button type="button" class="link" onClick={() => goTo(at.id, at.step)}>
                  {t("lesson.reopen")}
                </button>
              )}
              {isMissed && <span class="missed">{t("lesson.not_yet")}</span>}
              {isDone.value && (
                <span class="reached">✓ {now.then ? inLanguage(now.then) : t("lesson.done")}</span>
              )}
            </div>
          </>
        ) : (
          <Ending id={at.id} shownLesson={whole} />
        )}
      </div>
      <div class="actions guide-moves">
        {now?.figure && !figure.value && (
          <button type="button" class="link" onClick={toggleFigure}>
            {t(`figure.${now.figure}`)}
          </button>
        )}
        <button type="button" class="link" onClick={() => goTo(at.id, Math.max(0, at.step - 1))}>
          {t(at.step ? "lesson.back" : "lesson.again")}
        </button>
        {now && (
          <button
            type="button"
            class={isDone.value ? "primary" : ""}
            onClick={() => goTo(at.id, at.step + 1, true)}
          >
            {t(isDone.value ? "lesson.next" : "lesson.skip")}
          </button>
        )}
        <IconButton icon="close" label={t("lesson.leave")} onClick={leaveLesson} />
      </div>
    </aside>
  );
}

function DesignGuide() {
  const [given, mark] = [shown.value?.value, marking.value?.marks.network];
  const handIn = async () => {
    if (attemptId.value) handInDesign(attemptId.value);
    if ((await check()) && isHeldBack.peek()) notify(t("sheet.handed_in"));
  };
  return (
    <aside class="coach" aria-label={t("learn.exercises")}>
      <div class="guide-text" aria-live="polite">
        <h2>{given?.sheet.title}</h2>
        <p>
          {given?.sheet.task} {t("sheet.table_is_data")}
        </p>
        {isOver.value && (
          <p>
            <b>{t("sheet.over")}</b> {t(tooLate.value ? "sheet.too_late" : "sheet.design_is_final")}
          </p>
        )}
        {mark?.verdict === "right" && <p class="reached">✓ {t("sheet.design_right")}</p>}
        {mark?.remark && <p class="missed">{mark.remark}</p>}
        <HintLines />
      </div>
      <div class="actions guide-moves">
        <PracticeButtons />
        <HintButton blank="network" />
        <button type="button" class="primary" disabled={isOver.value} onClick={handIn}>
          {t(isHeldBack.value ? "sheet.hand_in" : "sheet.check")}
        </button>
        <IconButton icon="close" label={t("sheet.leave")} onClick={leaveTask} />
      </div>
    </aside>
  );
}

export const Guide = () => (isDesign.value ? <DesignGuide /> : <LessonGuide />);
