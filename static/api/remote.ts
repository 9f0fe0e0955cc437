import { computed, effect, type ReadonlySignal, signal } from "@preact/signals";
import { problemOf } from "./client";
import type { Problem } from "./types";

export interface Answer<Question, Value> {
  question: Question;
  value: Value | null;
  problem: Problem | null;
}

export interface Remote<Question, Value> {
  /** The latest answer, even to an earlier question. Plots show it rather than flicker. */
  latest: ReadonlySignal<Answer<Question, Value> | null>;
  /** The answer to the present question, once it has come. */
  fresh: ReadonlySignal<Answer<Question, Value> | null>;
}

/**
 * A value that the server computes from page state. It is asked for only while something shows it,
 * and one call at a time, so fast edits or playing never build a queue.
 */
export function remote<Question, Value>(
  ask: () => Question | null,
  fetch: (question: Question) => Promise<Value>,
): Remote<Question, Value> {
  const key = computed(() => JSON.stringify(ask()));
  let stop: (() => void) | undefined;
  let busy = false;
  const answered = signal<(Answer<Question, Value> & { key: string }) | null>(null, {
    watched() {
      stop = effect(() => {
        if (key.value !== "null") queueMicrotask(catchUp);
      });
    },
    unwatched: () => stop?.(),
  });

  async function catchUp(): Promise<void> {
    if (busy) return;
    busy = true;
    try {
      while (key.peek() !== "null" && key.peek() !== answered.peek()?.key) {
        const asked = { key: key.peek(), question: JSON.parse(key.peek()) as Question };
        answered.value = await fetch(asked.question).then(
          (value) => ({ ...asked, value, problem: null }),
          (error) => ({ ...asked, value: null, problem: problemOf(error) }),
        );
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
