/** A task whose answer is a network, built on the workbench. */

import { batch, effect, type Signal, signal, untracked } from "@preact/signals";
import { keyOf } from "../api/large";
import type { Doc, Schemas } from "../api/types";
import { carryOnAsOwn, keepToThisTab } from "../state/drafts";
import { openTrusted, reporting } from "../state/opening";
import { current } from "../state/stage";
import { remembered } from "../state/storage";
import { openTable } from "../state/view";
import { doc, heldOpening, opening } from "../state/work";
import { latestOf, serversTime, shut, write } from "./saving";
import { attemptId, isOver, isTaskShown, keepIfPractice, readAttempt, shown, task, taskNews } from "./task";

const MOST_DESIGNS = 20;

type Designs = [id: string, built: Pick<Doc, "network" | "rule" | "changes">, at?: number][];
/** What has been built for each design task, the latest first. An attempt's is kept by its tab alone. */
const designs = remembered<Designs>("localStorage", "neurode.designs", []);
const designsOfTab = remembered<Designs>("sessionStorage", "neurode.designs", []);
/** The opening in which a task's design is on the workbench, and how the task stood then. */
const designed = signal<{
  id: string;
  opening: number;
  isAttempt: boolean;
  isOver: boolean;
  builtAt: number;
} | null>(null);
let isOpeningDesign = false;

const builtOf = ({ network, rule, changes }: Doc) => ({ network, rule, changes });

function keepDesign(kept: Signal<Designs>, id: string, design: Doc, at?: number): void {
  const others = kept.peek().filter(([owner]) => owner !== id);
  kept.value = [[id, builtOf(design), at], ...others.slice(0, MOST_DESIGNS - 1)];
}

/** As it is built, as typed answers are. */
export function handInDesign(id: string): void {
  batch(() => {
    write(id, "network", { network: current.peek().network });
    keepDesign(designsOfTab, id, doc.peek(), serversTime());
  });
}

function keptDesign(id: string) {
  const [, kept, keptAt = 0] =
    [...designs.peek(), ...designsOfTab.peek()].find(([owner]) => owner === id) ?? [];
  return { kept, keptAt };
}

/** With what was built so far, on the task's own table. After a reload it is open already. */
async function openDesign(id: string, blank: Schemas["Document"], stored?: Schemas["DatedWork"]) {
  const { kept, keptAt } = keptDesign(id);
  const { network: handedIn, builtAt } = latestOf(id, stored);
  const standing = { id, isAttempt: id === attemptId.peek(), isOver: isOver.peek(), builtAt };
  // It may have been built on elsewhere. After the end, the network on show is the one that is marked.
  const built = keptAt >= builtAt && !standing.isOver ? kept : undefined;
  const rowsOf = (data?: Schemas["Document"]["data"]) => [data?.inputs, data?.targets];
  const isOpen = keyOf([builtOf(doc.peek()), rowsOf(doc.peek().data)]) === keyOf([built, rowsOf(blank.data)]);
  isOpeningDesign = true;
  if (!isOpen) await reporting(() => openTrusted({ ...blank, network: handedIn ?? blank.network, ...built }));
  isOpeningDesign = false;
  if (standing.isAttempt) keepToThisTab();
  openTable.value = "truth";
  designed.value = { ...standing, opening: opening.peek() };
}

function showLatestDesign(): void {
  const [id, given, open] = [task.value?.id, shown.value?.value, designed.value];
  const blank = given?.sheet.document as Schemas["Document"] | undefined;
  if (!id || !blank || isOpeningDesign) return;
  const { builtAt } = latestOf(id, given?.work);
  const isLatest =
    open?.id === id &&
    open.opening === opening.peek() &&
    open.isOver === isOver.value &&
    (open.isOver ? builtAt === open.builtAt : builtAt <= Math.max(open.builtAt, keptDesign(id).keptAt));
  if (!isLatest) untracked(() => openDesign(id, blank, given?.work));
}

/** With its guide closed, nothing else would tell the workbench that its edits are no longer answers. */
function watchForTheEnd(): void {
  const [at, _news] = [designed.peek(), taskNews.value];
  const isUnguided = at?.isAttempt && at.opening === opening.peek() && !isTaskShown.peek();
  // If this fails, the server refuses the next edit, which says the same.
  if (isUnguided) untracked(() => readAttempt(at.id)).catch(() => {});
}

function keepEdit(): void {
  const at = designed.peek();
  // An edit that no attempt takes would otherwise be kept nowhere.
  if (at?.opening !== opening.peek() || shut.has(at.id)) carryOnAsOwn();
  else if (at.isAttempt) handInDesign(at.id);
  else {
    keepDesign(designs, at.id, doc.peek());
    if (task.peek()?.id === at.id) keepIfPractice(at.id);
  }
}

export function followDesign(onLeavingForOwnWork: () => void): void {
  effect(showLatestDesign);
  effect(watchForTheEnd);
  effect(() => {
    const at = designed.value;
    heldOpening.value = isTaskShown.value && at && at.id === task.value?.id ? at.opening : null;
  });
  let last = { doc: doc.peek(), opening: opening.peek() };
  effect(() => {
    const before = last;
    last = { doc: doc.value, opening: opening.value };
    if (last.opening === before.opening) {
      if (last.doc !== before.doc) untracked(keepEdit);
    } else if (!isOpeningDesign && isTaskShown.peek()) {
      // Whoever opens another document wants to see it.
      onLeavingForOwnWork();
      isTaskShown.value = false;
    }
  });
}
