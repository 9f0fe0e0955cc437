/**
 * Work is kept in the browser as it is done. A tab writes only to drafts that it has made itself,
 * so two tabs never overwrite each other, even when both began from the same draft.
 */

import { batch, effect, signal } from "@preact/signals";
import pLimit from "p-limit";
import { api, call } from "../api/client";
import { newName } from "../api/large";
import type { Doc } from "../api/types";
import { lookUp, t } from "../text/catalogue";
import { notify } from "./notices";
import { currentPlace, openText, openTrusted, type Place, reporting } from "./opening";
import { clearShelf, namesIn, putTogether, shelve, takeApart } from "./shelf";
import { readStored, removeStored, storedKeys, writeStored } from "./storage";
import { BLANK, branchOff, doc, forget, opening } from "./work";

/** `doc` lacks the large parts, which are on the shelf. */
export interface Draft {
  key: string;
  doc: Doc;
  savedAt: number;
}

/** What one tab shows. It outlives a reload or a crash of that tab. */
interface Tab {
  doc: Doc;
  draftKey?: string;
  /** It gets no draft, which the next user of the browser would see. */
  isPrivate?: boolean;
}

/** Tabs cannot see each other's session storage, so each says here which large parts it shows. */
interface Claim {
  names: string[];
  savedAt: number;
}

const CLAIM_PREFIX = "neurode.claim.";
const CLAIM_KEY = "neurode.claim";
/** A tab that was closed never gives up its claim. */
const CLAIM_MS = 7 * 24 * 3600 * 1000;
const DRAFT_PREFIX = "neurode.draft.";
const TAB_KEY = "neurode.tab";
const PLACE_KEY = "neurode.place";

export const saveState = signal<"untouched" | "saved" | "failed">("untouched");
/** For each document opened here: how it was when opened or last saved, and its draft once it has one. */
const opened = new Map<number, Tab>();
let inherited: Omit<Tab, "doc"> = {};

const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
// A duplicated tab inherits session storage too, so only a reload may go on writing under the same keys.
const isReload = navigation?.type === "reload";
const claimKey =
  (isReload && (readStored("sessionStorage", CLAIM_KEY) as string)) || CLAIM_PREFIX + newName();

/** Work on the shelf, one job at a time, so that an older document never lands on a newer one. */
const inTurn = pLimit(1);
const isShelving = () => inTurn.activeCount + inTurn.pendingCount > 0;

export function listDrafts(): Draft[] {
  return storedKeys("localStorage")
    .filter((key) => key.startsWith(DRAFT_PREFIX))
    .map((key) => ({ ...(readStored("localStorage", key) as Draft), key }))
    .filter((draft) => Array.isArray(draft.doc?.network?.cells))
    .sort((one, other) => other.savedAt - one.savedAt);
}

function namesInUse(): string[] {
  const claimed = storedKeys("localStorage")
    .filter((key) => key.startsWith(CLAIM_PREFIX))
    .flatMap((key) => {
      const claim = readStored("localStorage", key) as Claim | null;
      if (claim && Date.now() - claim.savedAt < CLAIM_MS) return claim.names;
      removeStored("localStorage", key);
      return [];
    });
  return [...claimed, ...listDrafts().flatMap((draft) => namesIn(draft.doc))];
}

/** What cannot be cleared now goes the next time. */
const clearUnused = () => inTurn(() => clearShelf(namesInUse).catch(() => undefined));

export function deleteDraft(draft: Draft): void {
  localStorage.removeItem(draft.key);
  if (namesIn(draft.doc).length) clearUnused();
}

export async function openDraft(saved: { doc: Doc }, place?: Place): Promise<boolean> {
  const failure = t("work.cannot_open");
  if (!namesIn(saved.doc).length) return openText(JSON.stringify(saved.doc), failure, place);
  const body = await putTogether(saved.doc).catch(() => notify(lookUp("work.parts_lost"), true));
  if (!body) return false;
  return reporting(async () => {
    await call(() => api.POST("/api/v1/inspect", { body }));
    await openTrusted(body, place);
  }, failure);
}

/** Bring back what this tab showed or, in a new tab, the latest work. */
export async function resumeWork(whenItIsTheTabs: () => void): Promise<boolean> {
  const tab = readStored("sessionStorage", TAB_KEY) as Tab | null;
  inherited = { draftKey: isReload ? tab?.draftKey : undefined, isPrivate: tab?.isPrivate };
  const saved = tab ?? listDrafts()[0];
  const place = tab ? (readStored("sessionStorage", PLACE_KEY) as Place) : undefined;
  const resumed = !!saved && (await openDraft(saved, place));
  inherited = {};
  if (resumed && tab) whenItIsTheTabs();
  return resumed;
}

/** `small` is missing if the large parts could not be shelved. */
function write(tab: Tab, shown: Doc, small?: Doc): void {
  let isKept = true;
  if (tab.doc !== shown && !tab.isPrivate) {
    tab.draftKey ??= DRAFT_PREFIX + newName();
    isKept = !!small && writeStored("localStorage", tab.draftKey, { doc: small, savedAt: Date.now() });
    if (isKept) tab.doc = shown;
  }
  // A tab that cannot hold its document must not come back with an older one.
  if (!small || !writeStored("sessionStorage", TAB_KEY, { ...tab, doc: small }))
    writeStored("sessionStorage", TAB_KEY, null);
  saveState.value = isKept && small ? (tab.draftKey ? "saved" : "untouched") : "failed";
}

/** Says whether the claim has changed. */
function claim(names: string[]): boolean {
  const before = (readStored("localStorage", claimKey) as Claim | null)?.names ?? [];
  writeStored("sessionStorage", CLAIM_KEY, claimKey);
  if (names.length) writeStored("localStorage", claimKey, { names, savedAt: Date.now() });
  else removeStored("localStorage", claimKey);
  return String(before) !== String(names);
}

function withdrawSaved(): void {
  saveState.value = "untouched";
}

function keep(shown: Doc, number: number): void {
  const tab = opened.get(number) ?? { doc: shown, ...inherited };
  for (const [other, { draftKey, isPrivate }] of opened) if (!draftKey && !isPrivate) opened.delete(other);
  opened.set(number, tab);
  const { small, parts } = takeApart(shown);
  const save = async () => {
    const isOvertaken = opening.peek() === number && doc.peek() !== shown;
    if (isOvertaken) return;
    // Claimed first, so that no other tab clears a part before the draft names it.
    if (claim([...parts.keys()])) clearUnused();
    const isShelved =
      !parts.size ||
      (await shelve(parts, withdrawSaved).then(
        () => true,
        () => false,
      ));
    write(tab, shown, isShelved ? small : undefined);
  };
  // A small document is written at once, so that even a crash right after the edit loses nothing.
  if (parts.size || isShelving()) inTurn(save);
  else save();
}

/** Gives the open document no draft. For an attempt's design, which the server keeps. */
export function keepToThisTab(): void {
  const tab = opened.get(opening.peek());
  if (tab) tab.isPrivate = true;
}

/** If the open document was kept to this tab, it goes on as ordinary work, with a draft. */
export function carryOnAsOwn(): void {
  if (!opened.get(opening.peek())?.isPrivate) return;
  batch(() => {
    branchOff();
    opened.set(opening.peek(), { doc: BLANK });
  });
}

export const dropPrivateWork = (): void => forget((number) => !!opened.get(number)?.isPrivate);

export function keepWork(): void {
  effect(() => {
    if (opening.value) keep(doc.value, opening.value);
  });
  effect(() => {
    if (opening.value) writeStored("sessionStorage", PLACE_KEY, currentPlace());
  });
  addEventListener("beforeunload", (event) => {
    if (isShelving() || saveState.peek() === "failed") event.preventDefault();
  });
}
