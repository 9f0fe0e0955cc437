/** Browser storage, which may be full or switched off. */

import { computed, effect, type ReadonlySignal, type Signal, signal } from "@preact/signals";

export type Area = "localStorage" | "sessionStorage";

function attempt<Value>(action: () => Value): Value | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

export const readStored = (area: Area, key: string): unknown =>
  attempt(() => JSON.parse(window[area].getItem(key) ?? "null"));

export const writeStored = (area: Area, key: string, value: unknown): boolean =>
  attempt(() => window[area].setItem(key, JSON.stringify(value)) ?? true) ?? false;

export const removeStored = (area: Area, key: string): void => attempt(() => window[area].removeItem(key));

export const storedKeys = (area: Area): string[] => attempt(() => Object.keys(window[area])) ?? [];

/** A signal that outlives a reload. In `localStorage`, all tabs share it. */
export function remembered<Value>(area: Area, key: string, usual: Value): Signal<Value> {
  const read = () => (readStored(area, key) as Value | null) ?? usual;
  const kept = signal(read());
  let last = kept.peek();
  effect(() => {
    if (kept.value !== last) writeStored(area, key, kept.value);
    last = kept.value;
  });
  if (area === "sessionStorage") return kept;
  // Or this tab's next change would write its stale copy over what another has stored.
  const catchUp = () => {
    last = read();
    kept.value = last;
  };
  globalThis.addEventListener?.("storage", (event) => [key, null].includes(event.key) && catchUp());
  globalThis.addEventListener?.("pageshow", (event) => event.persisted && catchUp());
  return kept;
}

/** Reads and writes this tab's own value while `isInTab` holds, and otherwise the one that all tabs share. */
export function rememberedInEither<Value>(isInTab: ReadonlySignal<boolean>, key: string, usual: Value) {
  const ofTab = remembered("sessionStorage", key, usual);
  const ofDevice = remembered("localStorage", key, usual);
  const kept = computed(() => (isInTab.value ? ofTab : ofDevice).value);
  return {
    ofTab,
    ofDevice,
    peek: () => kept.peek(),
    get value() {
      return kept.value;
    },
    set value(next: Value) {
      (isInTab.peek() ? ofTab : ofDevice).value = next;
    },
  };
}
