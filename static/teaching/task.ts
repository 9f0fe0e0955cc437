/** The exercise in this tab's hand: for practice, or an attempt that the server keeps. */

import { batch, computed, signal } from "@preact/signals";
import { api, call } from "../api/client";
import { newName } from "../api/large";
import { remote } from "../api/remote";
import type { Schemas } from "../api/types";
import { dropPrivateWork } from "../state/drafts";
import { notify } from "../state/notices";
import { reporting } from "../state/opening";
import { pause } from "../state/player";
import { preferences, theme } from "../state/preferences";
import { current } from "../state/stage";
import { remembered } from "../state/storage";
import { openDialog } from "../state/view";
import { t } from "../text/catalogue";
import { type Answers, forgetPractice, keepPractice, practices, practised } from "./practices";
import { keepSaving, latestOf, save, setAside, takeUp, unsent, write } from "./saving";

export type Exercise = Schemas["Exercise"];
export type Sheet = Schemas["Sheet"];
/** A practice that is taken up again has its `id`, and an attempt in a room its seat's token. */
type Source = { exercise: Exercise; id?: string } | { attempt: string; seat?: string };

export const task = remembered<(Source & { id: string }) | null>("sessionStorage", "neurode.task", null);
export const isTaskShown = remembered("sessionStorage", "neurode.task.shown", false);
export const marking = signal<Schemas["Marking"] | null>(null);
export const hint = signal<(Schemas["Hint"] & { blank: string }) | null>(null);
/** Raised when the server may have news of the attempt, such as its release. */
export const taskNews = signal(0);
/** The assignment whose link was followed, until the student has said who they are. */
export const invitedTo = signal<string | null>(null);

export const reader = computed(() => ({
  language: preferences.language.chosen.value,
  notation: preferences.notation.chosen.value,
  mark: preferences.mark.chosen.value,
  theme: theme.value,
}));
export const attemptId = computed(() => (task.value && "attempt" in task.value ? task.value.attempt : null));
export const exercise = computed(() => (task.value && "exercise" in task.value ? task.value.exercise : null));
const onAttempt = (id: string) => ({ path: { id }, query: reader.peek() });

export async function readAttempt(id: string): Promise<Schemas["OpenAttempt"]> {
  let askedAt = 0;
  const attempt = await call(() => {
    askedAt = performance.now();
    return api.GET("/api/v1/attempts/{id}", { params: onAttempt(id) });
  });
  takeUp(id, attempt, (performance.now() - askedAt) / 1000);
  return attempt;
}

export const paper = remote(
  () =>
    isTaskShown.value && task.value
      ? { exercise: exercise.value, id: attemptId.value, reader: reader.value, news: taskNews.value }
      : null,
  async ({ exercise, id, reader }): Promise<Partial<Schemas["OpenAttempt"]> & { sheet: Sheet }> => {
    if (exercise)
      return { sheet: await call(() => api.POST("/api/v1/exercises/sheet", { body: { exercise, reader } })) };
    const attempt = await readAttempt(id ?? "");
    if ((attempt.is_graded || !attempt.takes_answers) && id === attemptId.peek())
      marking.value = attempt.marking ?? null;
    return attempt;
  },
  { staysOnShow: true },
);
/** Not the last task's, which stays the latest for a moment. */
export const shown = computed(() => {
  const answer = paper.latest.value;
  return answer?.question.id === attemptId.value && answer.question.exercise === exercise.value
    ? answer
    : null;
});
export const isDesign = computed(() => !!shown.value?.value?.sheet.document);
export const isHeldBack = computed(() => !!shown.value?.value?.is_graded && !shown.value.value.marking);
export const isSaved = computed(() => !unsent.value[attemptId.value ?? ""]);
export const isOver = computed(() => shown.value?.value?.takes_answers === false);
/** What was written here, and reached the server only after the end. */
export const tooLate = computed(() => setAside.value[shown.value?.value?.serial ?? ""]);

/** Once an attempt is over and marked. */
export const rightAnswers = remote(
  () => (isOver.value && shown.value?.value?.marking ? attemptId.value : null),
  (id) => call(() => api.GET("/api/v1/attempts/{id}/key", { params: { path: { id } } })),
);

export const answers = computed((): Answers => {
  if (!attemptId.value) return practised.value[task.value?.id ?? ""] ?? {};
  return latestOf(attemptId.value, shown.value?.value?.work).answers;
});

/** A practice that is all right is done with. Any other stays under Learn. */
function putAside(id: string): void {
  const marked = marking.peek();
  if (marked && marked.score === marked.total) forgetPractice(id);
  else if (isTaskShown.peek() && practices.peek().some((each) => each.id === id))
    notify(t("sheet.put_aside"));
}

export function beginTask(source: Source): void {
  const [id, last] = ["attempt" in source ? source.attempt : (source.id ?? newName()), task.peek()];
  pause();
  batch(() => {
    if (last && last.id !== id) putAside(last.id);
    task.value = { ...source, id };
    marking.value = hint.value = openDialog.value = null;
    isTaskShown.value = true;
    taskNews.value++;
  });
}

export const newSeed = (): number => Math.floor(Math.random() * 1e9);

export function keepIfPractice(id: string): void {
  const practice = exercise.peek();
  if (practice) keepPractice({ id, exercise: practice, title: shown.peek()?.value?.sheet.title ?? "" });
}

export function type(blank: string, text: string): void {
  const [id, marked] = [task.peek()?.id ?? "", marking.peek()];
  keepIfPractice(id);
  if (attemptId.peek()) write(id, blank, { text });
  else practised.value = { ...practised.peek(), [id]: { ...practised.peek()[id], [blank]: text } };
  if (marked) marking.value = { ...marked, marks: { ...marked.marks, [blank]: { verdict: "unanswered" } } };
}

/** For a graded attempt this only hands in. */
export const check = (): Promise<boolean> =>
  reporting(async () => {
    const [asked, id, practice] = [task.peek(), attemptId.peek(), exercise.peek()];
    const work = isDesign.peek() ? { network: current.peek().network } : {};
    const body = practice && { exercise: practice, reader: reader.peek(), answers: answers.peek(), ...work };
    const marks = body
      ? await call(() => api.POST("/api/v1/exercises/mark", { body }))
      : (await save(id ?? "", reader.peek())).marking;
    if (task.peek() === asked) marking.value = marks ?? null;
  });

/** Each call on one blank goes a stage further. */
export const askForHint = (blank: string): Promise<boolean> =>
  reporting(async () => {
    const [last, practice, id] = [hint.peek(), exercise.peek(), attemptId.peek() ?? ""];
    const wish = { blank, stage: last?.blank === blank ? Math.min(last.stage + 1, last.stages) : 1 };
    const given = await call(() =>
      practice
        ? api.POST("/api/v1/exercises/hint", { body: { exercise: practice, reader: reader.peek(), ...wish } })
        : api.GET("/api/v1/attempts/{id}/hint", {
            params: { path: { id }, query: { ...reader.peek(), ...wish } },
          }),
    );
    hint.value = { ...given, blank };
  });

/** The next to use this tab may be somebody else. */
export function forgetStudent(): void {
  batch(() => {
    if (attemptId.peek()) [task.value, isTaskShown.value] = [null, false];
    dropPrivateWork();
  });
}

/** An assignment always asks who is there, since the next student may be sitting here. */
function followInvitation(): void {
  const link = new URLSearchParams(location.hash.slice(1));
  const [id, attempt] = [link.get("assignment"), link.get("attempt")];
  if (!id && !attempt) return;
  if (attempt) history.replaceState(null, "", location.pathname);
  batch(() => {
    if (attempt) return beginTask({ attempt });
    forgetStudent();
    [invitedTo.value, openDialog.value, isTaskShown.value] = [id, "begin", false];
  });
}

export function followTask(): void {
  followInvitation();
  addEventListener("hashchange", followInvitation);
  keepSaving(() => taskNews.value++);
  // The student may have gone on at another device meanwhile.
  document.addEventListener(
    "visibilitychange",
    () => !document.hidden && attemptId.peek() && taskNews.value++,
  );
}
