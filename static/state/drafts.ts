/**
 * Work is kept in the browser as it is done. A tab writes only to drafts that it has made itself,
 * so two tabs never overwrite each other, even when both began from the same draft.
 */

import { effect, signal } from "@preact/signals";
import type { Doc } from "../api/types";
import { t } from "../text/catalogue";
import { currentPlace, openText, type Place } from "./opening";
import { readStored, storedKeys, writeStored } from "./storage";
import { doc, opening } from "./work";

export interface Draft {
  key: string;
  doc: Doc;
  savedAt: number;
}

/** What one tab shows. It outlives a reload or a crash of that tab. */
interface Tab {
  doc: Doc;
  draftKey?: string;
}

const DRAFT_PREFIX = "neurode.draft.";
const TAB_KEY = "neurode.tab";
const PLACE_KEY = "neurode.place";

export const saveState = signal<"untouched" | "saved" | "failed">("untouched");
/** For each document opened here: how it was when opened or last saved, and its draft once it has one. */
const opened = new Map<number, Tab>();
let inheritedKey: string | undefined;

export function listDrafts(): Draft[] {
  return storedKeys("localStorage")
    .filter((key) => key.startsWith(DRAFT_PREFIX))
    .map((key) => ({ ...(readStored("localStorage", key) as Draft), key }))
    .filter((draft) => Array.isArray(draft.doc?.network?.cells))
    .sort((one, other) => other.savedAt - one.savedAt);
}

export const deleteDraft = ({ key }: Draft): void => localStorage.removeItem(key);

export const openDraft = (saved: { doc: Doc }, place?: Place): Promise<boolean> =>
  openText(JSON.stringify(saved.doc), t("work.cannot_open"), place);

/** Bring back what this tab showed or, in a new tab, the latest work. */
export async function resumeWork(): Promise<boolean> {
  const tab = readStored("sessionStorage", TAB_KEY) as Tab | null;
  const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  // A duplicated tab inherits session storage too, so only a reload may go on writing the same draft.
  inheritedKey = navigation?.type === "reload" ? tab?.draftKey : undefined;
  const saved = tab ?? listDrafts()[0];
  const place = tab ? (readStored("sessionStorage", PLACE_KEY) as Place) : undefined;
  const resumed = !!saved && (await openDraft(saved, place));
  inheritedKey = undefined;
  return resumed;
}

const newKey = () => DRAFT_PREFIX + crypto.getRandomValues(new Uint32Array(3)).join("-");

function keep(shown: Doc, number: number): void {
  const tab = opened.get(number) ?? { doc: shown, draftKey: inheritedKey };
  opened.set(number, tab);
  let isKept = true;
  if (tab.doc !== shown) {
    tab.draftKey ??= newKey();
    isKept = writeStored("localStorage", tab.draftKey, { doc: shown, savedAt: Date.now() });
    if (isKept) tab.doc = shown;
  }
  // A tab that cannot hold its document must not come back with an older one.
  if (!writeStored("sessionStorage", TAB_KEY, { ...tab, doc: shown }))
    writeStored("sessionStorage", TAB_KEY, null);
  saveState.value = isKept ? (tab.draftKey ? "saved" : "untouched") : "failed";
}

export function keepWork(): void {
  effect(() => {
    if (opening.value) keep(doc.value, opening.value);
  });
  effect(() => {
    if (opening.value) writeStored("sessionStorage", PLACE_KEY, currentPlace());
  });
  addEventListener("beforeunload", (event) => {
    if (saveState.peek() === "failed") event.preventDefault();
  });
}
