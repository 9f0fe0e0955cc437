/** An attempt's answers and design, on their way to the server. */

import { batch, effect, signal } from "@preact/signals";
import pLimit from "p-limit";
import { api, call, inTime, problemOf, serverState } from "../api/client";
import { keyOf } from "../api/large";
import type { Schemas } from "../api/types";
import { notice, notify } from "../state/notices";
import { remembered } from "../state/storage";
import { t } from "../text/catalogue";
import { sayProblem } from "../text/messages";
import { type Answers, without } from "./practices";

const SAVE_AFTER_MS = 700;
/** The tab in which they were typed sends them, unless it has been closed. */
const SAVE_FOR_ANOTHER_TAB_AFTER_MS = 5000;
const RETRY_AFTER_MS = 3000;
const MOST_SET_ASIDE = 20;

type Content = { text?: string; network?: Schemas["Network"] };
/** An answer or the design. With its time, it cannot land on a later one. `serial` is its attempt's. */
type Entry = Content & { at: number; serial: string };
/** By a blank's id, or `network`. */
type Entries = Record<string, Entry>;

/** By attempt, what the server has not acknowledged yet. */
export const unsent = remembered<Record<string, Entries>>("localStorage", "neurode.unsent", {});
/** By attempt, all that has passed through `unsent`. A sheet that was fetched earlier lacks it. */
const written = signal<Record<string, Entries>>({});
/** By an attempt's serial, what came after its end or after its seat had moved. It may be opened again. */
export const setAside = remembered<Record<string, Entries>>("localStorage", "neurode.set-aside", {});
/** The attempts that this tab last found to take no answers. */
export const shut = new Set<string>();
const serials = new Map<string, string>();
const ownAttempts = new Set(Object.keys(unsent.peek()));

/** One of these may be put back, and the other stands still while a phone sleeps. */
const ownClocks = () => [Date.now() / 1000, performance.now() / 1000];
let serversLeads = [0, 0];
let lastReading = 0;

/** A student's devices seldom agree on the time, so they go by the server's. */
function setClock(time: number, secondsOnTheWay: number): void {
  serversLeads = ownClocks().map((own) => time - own);
  if (lastReading <= time + secondsOnTheWay) return;
  // A clock has jumped, so the times in `written` no longer say what is newer than the server's.
  lastReading = time;
  written.value = unsent.peek();
}

export function serversTime(): number {
  lastReading = Math.max(lastReading, ...ownClocks().map((own, clock) => own + (serversLeads[clock] ?? 0)));
  return lastReading;
}

function enqueue(id: string, entries: Entries): void {
  ownAttempts.add(id);
  unsent.value = { ...unsent.peek(), [id]: entries };
}

export function write(id: string, name: string, content: Content): void {
  const entry = { ...content, at: serversTime(), serial: serials.get(id) ?? "" };
  enqueue(id, { ...unsent.peek()[id], [name]: entry });
}

/** For each reading of an attempt from the server. */
export function takeUp(id: string, attempt: Schemas["OpenAttempt"], secondsOnTheWay: number): void {
  const waiting = setAside.peek()[attempt.serial];
  serials.set(id, attempt.serial);
  setClock(attempt.time, secondsOnTheWay);
  shut[attempt.takes_answers ? "delete" : "add"](id);
  if (!waiting || shut.has(id)) return;
  batch(() => {
    enqueue(id, { ...waiting, ...unsent.peek()[id] });
    setAside.value = without(setAside.peek(), attempt.serial);
  });
}

function putAside(id: string): void {
  const entries = unsent.peek()[id] ?? {};
  const serial = Object.values(entries)[0]?.serial;
  shut.add(id);
  batch(() => {
    const kept = Object.fromEntries(Object.entries(setAside.peek()).slice(1 - MOST_SET_ASIDE));
    if (serial) setAside.value = { ...kept, [serial]: { ...kept[serial], ...entries } };
    unsent.value = without(unsent.peek(), id);
    written.value = without(written.peek(), id);
  });
}

function workOf(entries: [string, Entry][]): Schemas["DatedWork"] {
  return {
    answers: Object.fromEntries(
      entries.flatMap(([name, { text }]) => (text === undefined ? [] : [[name, text]])),
    ),
    network: entries.find(([, { network }]) => network)?.[1].network,
    made_at: Object.fromEntries(entries.map(([name, { at }]) => [name, at])),
  };
}

/** What the server had, with what has been written in this browser since. */
export function latestOf(id: string, stored: Schemas["DatedWork"] = {}) {
  const own = Object.entries(written.value[id] ?? {});
  const later = workOf(own.filter(([name, { at }]) => at >= (stored.made_at?.[name] ?? 0)));
  const answers = Object.entries({ ...stored.answers, ...later.answers });
  return {
    answers: Object.fromEntries(answers.map(([blank, each]) => [blank, String(each ?? "")])) as Answers,
    network: later.network ?? stored.network,
    builtAt: later.made_at?.network ?? stored.made_at?.network ?? 0,
  };
}

function acknowledge(id: string, sent: Entries): void {
  const newer = Object.entries(unsent.peek()[id] ?? {}).filter(
    ([name, entry]) => keyOf(sent[name]) !== keyOf(entry),
  );
  const others = without(unsent.peek(), id);
  unsent.value = newer.length ? { ...others, [id]: Object.fromEntries(newer) } : others;
}

async function send(id: string, query: Schemas["Reader"] = {}, keepalive = false) {
  const sent = unsent.peek()[id] ?? {};
  const options = { params: { path: { id }, query }, body: workOf(Object.entries(sent)), keepalive };
  const reply = await api.PATCH("/api/v1/attempts/{id}", { ...options, ...inTime() });
  if (reply.data) acknowledge(id, sent);
  return reply;
}

/** One at a time, so that a phone that is offline does not pile them up. */
const inTurn = pLimit(1);

export const save = (id: string, query?: Schemas["Reader"]): Promise<Schemas["Standing"]> =>
  inTurn(() => call(() => send(id, query)));

function saveOnLeaving(): void {
  const waiting = () => Object.keys(unsent.peek()).filter((id) => ownAttempts.has(id));
  document.addEventListener("visibilitychange", () => {
    // What fails here stays unsent, and is tried again.
    if (document.hidden) for (const id of waiting()) send(id, {}, true).catch(() => {});
  });
  addEventListener("beforeunload", (event) => {
    if (waiting().length && serverState.peek() === "away") event.preventDefault();
  });
}

export function keepSaving(onRefusal: () => void): void {
  const saveAfter = (ms: number, id: string) => setTimeout(() => inTurn(() => saveIfUnsent(id)), ms);
  const retries = new Map<string, ReturnType<typeof saveAfter>>();
  let complaint: typeof notice.value = null;
  async function saveIfUnsent(id: string): Promise<void> {
    clearTimeout(retries.get(id));
    if (!unsent.peek()[id]) return;
    try {
      await call(() => send(id));
      if (notice.peek() === complaint) notice.value = null;
      complaint = null;
    } catch (error) {
      const problem = problemOf(error);
      if ([404, 409].includes(problem.status)) {
        putAside(id);
        // A sheet that is over goes on saying so itself.
        notify(t(problem.status === 404 ? "sheet.moved" : "sheet.too_late"), problem.status === 404);
        return onRefusal();
      }
      if (complaint?.text !== sayProblem(problem, false)) {
        notify(sayProblem(problem, false), true);
        complaint = notice.peek();
      }
      // A mistake in what was sent stays one until the student changes it.
      if (Math.floor(problem.status / 100) !== 4) retries.set(id, saveAfter(RETRY_AFTER_MS, id));
    }
  }
  effect(() => {
    const timers = Object.entries(unsent.value).map(([id, entries]) => {
      written.value = { ...written.peek(), [id]: { ...written.peek()[id], ...entries } };
      return saveAfter(ownAttempts.has(id) ? SAVE_AFTER_MS : SAVE_FOR_ANOTHER_TAB_AFTER_MS, id);
    });
    return () => timers.forEach(clearTimeout);
  });
  saveOnLeaving();
}
