/** What a click, a touch or Enter does to a thing on the canvas. */

import type { Point } from "../api/types";
import { keyOf } from "../editing/network";
import {
  pendingSources,
  select,
  selectedIds,
  selectedKeys,
  type Target,
  tool,
  typingIn,
} from "../state/selection";
import { structure } from "../state/stage";
import { join, place } from "./actions";

export interface Manner {
  /** Shift is held: add to the selection. */
  adds: boolean;
  /** A keyboard is at hand, so a field can open without an on-screen one covering the canvas. */
  types: boolean;
}

function toggled(set: ReadonlySet<string>, member: string): string[] {
  return set.has(member) ? [...set].filter((other) => other !== member) : [...set, member];
}

/** Under the synapse tool, the first choice of cells gives the sources and the second the targets. */
export function chooseEnds(ids: string[], { adds, types }: Manner): void {
  const sources = pendingSources.peek();
  if (adds) pendingSources.value = ids.reduce((all, id) => toggled(new Set(all), id), sources);
  else if (!sources.length) pendingSources.value = ids;
  else if (!ids.length || String(ids) === String(sources)) pendingSources.value = [];
  else join(sources, ids, types);
  if (pendingSources.peek().length) select();
}

export function tap(target: Target | null, point: Point, manner: Manner): void {
  const using = tool.peek();
  if (!target) {
    if (using === "synapse") chooseEnds([], manner);
    if (using === "select" || using === "synapse") select();
    else place(using, point);
  } else if (target.kind === "input") {
    typingIn.value = target;
  } else if ("id" in target) {
    if (using === "synapse") chooseEnds([target.id], manner);
    else if (manner.adds) select(toggled(selectedIds.peek(), target.id), selectedKeys.peek());
    else select([target.id]);
  } else {
    const synapse = structure.peek().synapses[target.index];
    if (!synapse) return;
    if (manner.adds) select(selectedIds.peek(), toggled(selectedKeys.peek(), keyOf(synapse)));
    else select([], [keyOf(synapse)]);
    if (target.kind === "weight" && !manner.adds) typingIn.value = target;
  }
}
