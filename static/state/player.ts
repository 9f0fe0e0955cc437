/** Moving through the run. The cursor moves only once its step has come, so all panels move together. */

import { effect, signal, untracked } from "@preact/signals";
import { problemOf } from "../api/client";
import type { TraceStep } from "../api/types";
import { weightsOf } from "../editing/network";
import { USUAL_EPOCHS } from "../editing/timeline";
import { sayProblem } from "../text/messages";
import { closeStream, live, stream } from "./live";
import { notify } from "./notices";
import { partCount } from "./parts";
import { preferences } from "./preferences";
import { probeRow, stepThroughRows } from "./probe";
import { recallAt, recallOf, sweepAround } from "./recall";
import {
  explained,
  isOpen,
  pages,
  type Summary,
  settledSummary,
  stepsBefore,
  summary,
  training,
} from "./run";
import { amendedAt, weightsFromData } from "./stage";
import { type Cursor, cursor, doc, opening, type Part, START } from "./work";

const BEAT_MS = 1000;
/** How long a whole run takes to watch at the usual pace. */
const LIVE_SECONDS = 10;
export const isPlaying = signal(false);

async function fetchStep(step: number): Promise<TraceStep | undefined> {
  const page = await pages.peek()?.fetch(step - 1);
  return page?.find((record) => record.step === step - 1);
}

/** The whole of a step, or its first `count` parts. */
async function within(step: number, by?: Part["by"], count = 0): Promise<Cursor | undefined> {
  if (step <= 0) return START;
  const record = await fetchStep(step);
  return record && (by ? partly(record, by, count) : { step, record });
}

function partly(record: TraceStep, by: Part["by"], count: number): Cursor {
  const isUnfinished = count < partCount(record.phases ?? [], by);
  return { step: record.step + 1, record, part: isUnfinished ? { by, count } : undefined };
}

const changeAt = (step: number) => doc.peek().changes.find((change) => change.step === step);

/** The place after a step and after any edit that was made there. */
async function after(step: number): Promise<Cursor | undefined> {
  const [whole, change] = [await within(step), changeAt(step)];
  if (!whole?.record || !change) return whole;
  return { step, weights: change.network ? weightsOf(change.network) : whole.record.weights };
}

export function epochAt(run: Summary, step: number): number {
  const stage = run.stages.findLast((start) => start.step <= step);
  const learnt = run.recalls.length ? Math.min(step, run.learning_steps) : step;
  return stage?.rows
    ? stage.epoch + Math.floor((stage.position + Math.max(0, learnt - stage.step)) / stage.rows)
    : 0;
}

function next(
  run: Summary,
  { step, record, part }: Cursor,
): Promise<Cursor | undefined> | Cursor | undefined {
  const stride = preferences.stride.chosen.peek();
  if (stride === "epoch") {
    const coming = part ? step : step + 1;
    const recall = recallAt(run, coming);
    const end = recall ? sweepAround(recall, coming)[1] : stepsBefore(run, epochAt(run, coming - 1) + 1);
    return step < run.steps || part ? within(Math.min(end, run.steps)) : undefined;
  }
  if (record && part) return stride === part.by ? partly(record, part.by, part.count + 1) : { step, record };
  if (record && changeAt(step)) return after(step);
  if (step >= run.steps) return undefined;
  return stride === "example" ? within(step + 1) : within(step + 1, stride, 1);
}

function previous(run: Summary, { step, record, part }: Cursor): Promise<Cursor | undefined> | Cursor {
  const stride = preferences.stride.chosen.peek();
  const recall = recallAt(run, step);
  if (stride === "epoch")
    return within(recall ? sweepAround(recall, step)[0] : stepsBefore(run, epochAt(run, step - 1)));
  if (!record) return within(step);
  if (stride !== "example") {
    const shown = part?.by === stride ? part.count : partCount(record.phases ?? [], stride);
    if (shown > 1) return partly(record, stride, shown - 1);
  }
  return after(step - 1);
}

type Move = (run: Summary, from: Cursor) => Promise<Cursor | undefined> | Cursor | undefined;
let moves: Promise<unknown> = Promise.resolve();
let jumps = 0;

/** The run, known at least an epoch past a step or to its end. */
async function knownPast(step: number): Promise<Summary | null> {
  const run = await settledSummary();
  const until = step + Math.max(run?.stages.at(-1)?.rows ?? 0, run?.recalls.at(-1)?.course.sweep_steps ?? 1);
  if (!run || !isOpen(run) || run.steps >= until) return run;
  return (await stream({ from: run.steps, until })) ? summary.peek() : null;
}

/** Moves take turns, so quick presses all count. A jump cancels the moves that still wait. */
function move(find: Move, jumpsTo?: number): Promise<boolean> {
  const [jump, document] = [jumpsTo === undefined ? jumps : ++jumps, doc.peek()];
  const isWanted = () => jump === jumps && document === doc.peek();
  const moved = moves.then(async () => {
    const run = isWanted() ? await knownPast(jumpsTo ?? cursor.peek().step) : null;
    const to = run && isWanted() ? await find(run, cursor.peek()) : undefined;
    if (!to || !isWanted()) return false;
    cursor.value = to;
    return true;
  });
  const settled = moved.catch((error) => {
    notify(sayProblem(problemOf(error)), true);
    return false;
  });
  moves = settled.catch(reportError);
  return settled;
}

export function pause(): void {
  isPlaying.value = false;
  stopStreaming();
}

function stopStreaming(): void {
  const wasLive = live.peek();
  closeStream();
  // The stream brought only weights, so the step is fetched in full.
  if (wasLive) move((_, { step }) => after(step));
}

const advance = () => (doc.peek().rule ? move(next) : Promise.resolve(stepThroughRows(1)));

export function stepForward(): void {
  pause();
  advance();
}

export function stepBack(): void {
  pause();
  if (doc.peek().rule) move(previous);
  else stepThroughRows(-1);
}

/** Go to a step, or to the edit after it. Past the end means the end. */
export function jumpTo(step: number, where: { part?: Part; edited?: boolean } = {}): Promise<boolean> {
  pause();
  return move(
    (run) => {
      const reached = Math.min(step, run.steps);
      return where.edited ? after(reached) : within(reached, where.part?.by, where.part?.count);
    },
    Number.isFinite(step) ? step : 0,
  );
}

/** Go to where a probe is presented. */
export function jumpToProbe(probe: number): Promise<boolean> {
  pause();
  return move((run) => within(Math.min(run.steps, (recallOf(run, probe)?.first_step ?? run.steps) + 1)), 0);
}

let stepBeforeTraining = 0;

/** Follow the run live from the cursor: at a pace for watching, or as fast as it goes. */
export async function train(isPaced = true): Promise<void> {
  pause();
  const [jump, run] = [++jumps, await settledSummary()];
  if (!run || run.problem || jump !== jumps) return;
  const isOver = !isOpen(run) && cursor.peek().step >= run.steps;
  stepBeforeTraining = isOver ? 0 : cursor.peek().step;
  const steps = Math.max(run.steps, isOpen(run) ? stepsBefore(run, run.run.stop?.epochs ?? USUAL_EPOCHS) : 0);
  const pace = Math.max(1, (steps * preferences.pace.chosen.peek()) / LIVE_SECONDS);
  const wish = isPaced ? { from: stepBeforeTraining, stepsPerSecond: pace } : { from: run.steps };
  const isDone = await stream({ ...wish, movesCursor: true }).catch((error) => {
    notify(sayProblem(problemOf(error)), true);
    return true;
  });
  if (isDone) pause();
}

export const cancelTraining = (): Promise<boolean> => jumpTo(stepBeforeTraining, { edited: true });

export async function jumpToEnd(): Promise<unknown> {
  const run = await settledSummary();
  return run && isOpen(run) ? train(false) : jumpTo(Number.POSITIVE_INFINITY, { edited: true });
}

export function rewind(): void {
  pause();
  jumps++;
  cursor.value = { ...START };
  if (!doc.peek().rule) probeRow(0);
}

let playings = 0;

export async function togglePlay(): Promise<void> {
  if (isPlaying.peek() || live.peek()) return pause();
  const run = summary.peek();
  if (!doc.peek().rule || (run && !isOpen(run) && cursor.peek().step >= run.steps && !cursor.peek().part))
    rewind();
  const playing = ++playings;
  const isMine = () => isPlaying.peek() && playing === playings;
  isPlaying.value = true;
  while (isMine()) {
    const beat = new Promise((resume) => setTimeout(resume, BEAT_MS / preferences.pace.chosen.peek()));
    if (await advance()) await beat;
    else if (isMine()) pause();
  }
}

/** Keep the cursor and the fetched steps in line with the run. */
export function followRun(): void {
  effect(() => {
    weightsFromData.value = training.fresh.value?.value?.first_weights;
  });
  effect(() => {
    if (opening.value) pause();
  });
  effect(() => {
    if (doc.value) untracked(stopStreaming);
  });
  effect(() => {
    const { step } = amendedAt.value ?? {};
    if (step) untracked(() => move((run) => within(Math.min(step, run.learning_steps)), 0));
  });
  effect(() => {
    if (preferences.pace.chosen.value) untracked(() => live.peek() && train());
  });
  effect(() => {
    const [run, fetched, step] = [summary.value, pages.value, cursor.value.step];
    if (!run || !fetched || live.value) return;
    untracked(() => {
      if (step > run.steps && !isOpen(run)) jumpToEnd();
      // Fetching ahead is a courtesy: the move that needs the page reports any failure.
      const length = fetched.lengthAt(step);
      for (const ahead of [-1, length / 2, -length / 4 - 1]) {
        fetched.fetch(Math.max(0, step + ahead)).catch(() => {});
      }
    });
  });
  // In a large network, another neuron's arithmetic has to be fetched when it is chosen.
  effect(() => {
    if (explained.value === true) return;
    untracked(() => cursor.peek().record && move((_, from) => within(from.step)));
  });
}
