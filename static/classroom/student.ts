/** A student's page follows the teacher's, until the student does something else. */

import { batch, computed, effect, untracked } from "@preact/signals";
import { announceEndOfExam, api, call, callFor, problemOf } from "../api/client";
import type { Doc, Schemas } from "../api/types";
import { notify } from "../state/notices";
import { reporting, spellOut } from "../state/opening";
import { jumpTo, pause } from "../state/player";
import { setInputs, stopProbing } from "../state/probe";
import { commit, cursor, doc, START, supplant } from "../state/work";
import { leaveLesson } from "../teaching/lesson";
import { attemptId, beginTask, forgetStudent, isTaskShown, task, taskNews } from "../teaching/task";
import { t } from "../text/catalogue";
import { coalesced, listen } from "./events";
import { inRoom, invitedRoom, isSittingExam, ownSeat, room, seat } from "./room";
import { leaveRoom, leftAtCall, seen } from "./seating";

const REPORT_AFTER_MS = 1500;

const isFollowing = computed(() => !!ownSeat.value && !!room.value && leftAtCall.value !== room.value.calls);

export function comeBack(): void {
  batch(() => {
    leftAtCall.value = null;
    isTaskShown.value = false;
    leaveLesson();
  });
}

export function breakAway(): void {
  if (ownSeat.peek()) leftAtCall.value = room.peek()?.calls ?? null;
}

export const openAssignment = (assignment: string): Promise<boolean> =>
  reporting(async () => {
    const params = { ...inRoom(ownSeat.peek()?.room).params, query: { assignment } };
    const { id } = await call(() => api.POST("/api/v1/rooms/{room}/attempt", { params }));
    if (attemptId.peek() === id) isTaskShown.value = true;
    else beginTask({ attempt: id, seat: ownSeat.peek()?.token });
    seen.value = { ...seen.peek(), assignment: room.peek()?.assignment?.id };
  });

/** What the teacher's page was last copied as. Anything else on show is the student's own doing. */
let copied: { digest: string; doc: Doc; place: string } | null = null;
let isCopying = false;
const placeNow = () => `${cursor.value.step} ${cursor.value.part?.count}`;
export const isWatching = computed(() => isFollowing.value && !isTaskShown.value);

async function copyPlace({ step = 0, part, edited, inputs, weights }: Schemas["Place"]): Promise<void> {
  pause();
  if (weights?.length) cursor.value = { step, weights };
  else if (step) await jumpTo(step, { part: part ?? undefined, edited });
  else cursor.value = START;
  if (inputs?.length) setInputs(inputs);
  else stopProbing();
}

const copyTeacher = coalesced(async () => {
  const { id, document: digest } = room.peek() ?? {};
  if (!digest || !isWatching.peek()) return;
  isCopying = true;
  try {
    if (copied?.digest !== digest || copied.doc !== doc.peek()) {
      const shown = await spellOut(await call(() => api.GET("/api/v1/rooms/{room}/document", inRoom(id))));
      if (!isWatching.peek()) return;
      const wasCopy = copied?.doc === doc.peek();
      copied = { digest, doc: shown, place: "" };
      if (wasCopy) supplant(shown);
      else commit(shown, START, true);
    }
    await copyPlace(room.peek()?.place ?? {});
    if (copied) copied.place = placeNow();
  } catch (error) {
    // A question or an exam has hidden it meanwhile, and the next event will say when it is back.
    problemOf(error);
  } finally {
    isCopying = false;
  }
});

function hear(event: string, data: string): void {
  if (event === "room") {
    room.value = JSON.parse(data);
    return;
  }
  leaveRoom();
  notify(t("room.removed"), true);
}

function report(id: string, is_following: boolean, document?: Doc): Promise<unknown> {
  const send = (body: Schemas["Report"]) =>
    callFor(() => api.PUT("/api/v1/rooms/{room}/seat", { ...inRoom(id), body }));
  // A document may be too large, and a room may have closed. Neither is the student's concern.
  return send({ is_following, document })
    .catch(() => document && send({ is_following }))
    .catch(() => {});
}

export function attend(): void {
  effect(() => {
    const id = ownSeat.value?.room;
    if (!id) return;
    const stop = listen(
      (signal) => api.GET("/api/v1/rooms/{room}/events", { ...inRoom(id), signal, parseAs: "stream" }),
      hear,
    );
    return () => {
      stop();
      room.value = copied = null;
    };
  });
  effect(() => {
    if (room.value && isWatching.value) copyTeacher();
    else copied = null;
  });
  effect(() => {
    const [shown, place] = [doc.value, placeNow()];
    if (copied && (shown !== copied.doc || (!isCopying && place !== copied.place))) untracked(breakAway);
  });
  let lastToken: string | undefined;
  effect(() => {
    const [token, owner] = [seat.value?.token, task.value && "seat" in task.value && task.value.seat];
    const hasLeft = [lastToken, owner].some((each) => each && each !== token);
    lastToken = token;
    const isAtHomework = attemptId.value && !owner;
    if (hasLeft && !isAtHomework) untracked(forgetStudent);
  });
  effect(() => {
    if (!isSittingExam.value) announceEndOfExam();
  });
  const calls = computed(() => (ownSeat.value ? room.value?.calls : undefined));
  effect(() => {
    const count = calls.value;
    if (count === undefined || count === seen.peek().calls) return;
    if (seen.peek().calls !== undefined && !isSittingExam.peek()) untracked(comeBack);
    seen.value = { ...seen.peek(), calls: count };
  });
  const assigned = computed(() =>
    ownSeat.value && room.value
      ? JSON.stringify([room.value.assignment, room.value.assignments, room.value.is_closed])
      : null,
  );
  effect(() => {
    // While the link's form asks who is there, the seat may be the last student's.
    if (!assigned.value || invitedRoom.value) return;
    untracked(() => {
      const given = room.value?.assignment;
      const isDue = given && (given.id !== seen.value.assignment || isSittingExam.value);
      const isOver = room.value?.is_closed || (given?.is_graded && given.is_released);
      if (isDue && !isOver) openAssignment(given.id);
      taskNews.value++;
    });
  });
  const isAway = computed(() => !!room.value && !!ownSeat.value && !isWatching.value);
  // A tab that is only opened, while the student works in another, has nothing to report.
  const asOpened = leftAtCall.peek() === null ? undefined : doc.peek();
  let wasAway = false;
  effect(() => {
    const [id, own] = [ownSeat.value?.room, isAway.value ? doc.value : undefined];
    if (own && own === asOpened) wasAway = true;
    if (!id || (own ? own === asOpened : !wasAway)) return;
    const timer = setTimeout(() => report(id, !own, own), own && wasAway ? REPORT_AFTER_MS : 0);
    wasAway = !!own;
    return () => clearTimeout(timer);
  });
}
