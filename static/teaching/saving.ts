/** An attempt's answers and design, on their way to the server. */

import { effect, signal } from "@preact/signals";
import { api, call, problemOf, serverState } from "../api/client";
import { keyOf } from "../api/large";
import type { Schemas } from "../api/types";
import { notify } from "../state/notices";
import { remembered } from "../state/storage";
import { sayProblem } from "../text/messages";
import { type Answers, without } from "./practices";

const SAVE_AFTER_MS = 700;
/** The tab in which they were typed sends them, unless it has been closed. */
const SAVE_FOR_ANOTHER_TAB_AFTER_MS = 5000;

/** An answer or the design, and when it was written, so that it cannot land on a later one. */
type Entry = { at: number; text?: string; network?: Schemas["Network"] };
/** By a blank's id, or `network`. */
type Entries = Record<string, Entry>;

/** By attempt, what the server has not acknowledged yet. */
export const unsent = remembered<Record<string, Entries>>("localStorage", "neurode.unsent", {});
/** By attempt, all that has passed through `unsent`. A sheet that was fetched earlier lacks it. */
const written = signal<Record<string, Entries>>({});
const ownAttempts = new Set(Object.keys(unsent.peek()));

/** One of these may be put back, and the other stands still while a phone sleeps. */
const ownClocks = () => [Date.now() / 1000, performance.now() / 1000];
let serversLeads = [0, 0];
let lastReading = 0;

/** A student's devices seldom agree on the time, so they go by the server's. */
export function setClock(time: number, secondsOnTheWay: number): void {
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

export function write(id: string, name: string, content: Omit<Entry, "at">): void {
  ownAttempts.add(id);
  unsent.value = {
    ...unsent.peek(),
    [id]: { ...unsent.peek()[id], [name]: { ...content, at: serversTime() } },
  };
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
  const reply = await api.PATCH("/api/v1/attempts/{id}", options);
  if (reply.data) acknowledge(id, sent);
  return reply;
}

let saves: Promise<unknown> = Promise.resolve();

/** One at a time, so that a phone that is offline does not pile them up. */
export function save(id: string, query?: Schemas["Reader"]): Promise<Schemas["Standing"]> {
  const done = saves.then(() => call(() => send(id, query)));
  saves = done.catch(() => {});
  return done;
}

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
  const fail = (id: string) => (error: unknown) => {
    const problem = problemOf(error);
    notify(sayProblem(problem, false), true);
    if (![404, 409].includes(problem.status)) return;
    unsent.value = without(unsent.peek(), id);
    written.value = without(written.peek(), id);
    onRefusal();
  };
  effect(() => {
    const timers = Object.entries(unsent.value).map(([id, entries]) => {
      written.value = { ...written.peek(), [id]: { ...written.peek()[id], ...entries } };
      const wait = ownAttempts.has(id) ? SAVE_AFTER_MS : SAVE_FOR_ANOTHER_TAB_AFTER_MS;
      return setTimeout(() => save(id).catch(fail(id)), wait);
    });
    return () => timers.forEach(clearTimeout);
  });
  saveOnLeaving();
}
