import { computed, effect, type ReadonlySignal, signal } from "@preact/signals";
import { problemOf } from "./client";
import { keyOf } from "./large";
import type { Problem } from "./types";

const MOST_STALE_MS = 300;

export interface Answer<Question, Value> {
  question: Question;
  value: Value | null;
  problem: Problem | null;
}

export interface Remote<Question, Value> {
  /** The answer to this question or, for a moment, to the one before, so that nothing flickers. */
  latest: ReadonlySignal<Answer<Question, Value> | null>;
  /** The answer to the present question, once it has come. */
  fresh: ReadonlySignal<Answer<Question, Value> | null>;
}

/**
 * A value that the server computes from page state. It is asked for only while something shows it,
 * and one call at a time, so fast edits or playing never build a queue.
 * With `staysOnShow`, `latest` keeps the last answer however late the next one is.
 */
export function remote<Question, Value>(
  ask: () => Question | null,
  fetch: (question: Question) => Promise<Value>,
  { staysOnShow = false } = {},
): Remote<Question, Value> {
  const question = computed(ask);
  const key = computed(() => keyOf(question.value));
  let stop: (() => void) | undefined;
  let busy = false;
  const answered = signal<(Answer<Question, Value> & { key: string }) | null>(null, {
    watched() {
      stop = effect(() => {
        if (key.value === "null") answered.value = null;
        else queueMicrotask(catchUp);
      });
    },
    unwatched() {
      stop?.();
      queueMicrotask(dropIfStale);
    },
  });

  function dropIfStale(): void {
    if (answered.peek()?.key !== key.peek()) answered.value = null;
  }

  async function catchUp(): Promise<void> {
    if (busy) return;
    busy = true;
    try {
      while (key.peek() !== "null" && key.peek() !== answered.peek()?.key) {
        const asked = { key: key.peek(), question: question.peek() as Question };
        const overdue = staysOnShow ? undefined : setTimeout(dropIfStale, MOST_STALE_MS);
        answered.value = await fetch(asked.question).then(
          (value) => ({ ...asked, value, problem: null }),
          (error) => ({ ...asked, value: null, problem: problemOf(error) }),
        );
        clearTimeout(overdue);
      }
    } finally {
      busy = false;
    }
  }

  return {
    latest: computed(() => {
      const answer = answered.value;
      return key.value === "null" ? null : answer;
    }),
    fresh: computed(() => (answered.value?.key === key.value ? answered.value : null)),
  };
}
