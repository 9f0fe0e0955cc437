/** One hidden value: students predict it, and the teacher's page counts their answers. */

import { effect, signal } from "@preact/signals";
import { useState } from "preact/hooks";
import { api, call, callFor, inTime } from "../api/client";
import { remote } from "../api/remote";
import type { Schemas } from "../api/types";
import { reporting } from "../state/opening";
import { jumpTo } from "../state/player";
import { probeRow } from "../state/probe";
import { remembered } from "../state/storage";
import { doc } from "../state/work";
import { Marked, SheetView } from "../teaching/SheetView";
import { reader } from "../teaching/task";
import { n, t } from "../text/catalogue";
import { coalesced } from "./events";
import { inRoom, isTeacher, keptWithSeat, ownSeat, room } from "./room";
import { board, here } from "./teacher";

/** From 0. The teacher's page goes on to it afterwards. */
export const askedStep = remembered<number | null>("sessionStorage", "neurode.asked", null);
/** With the seat's token, since students may take turns at one device. */
type Given = Schemas["Answer"] & { token?: string };
const unsent = keptWithSeat<Given | null>("neurode.answer", null);
const acknowledged = signal<Given | null>(null);
const isOwn = (given: Given | null): given is Given => !!given && given.token === ownSeat.value?.token;

const question = remote(
  () => (room.value?.question ? { id: room.value.id, ...room.value.question, reader: reader.value } : null),
  ({ id, reader }) =>
    call(() => api.GET("/api/v1/rooms/{room}/question", { params: { ...inRoom(id).params, query: reader } })),
);

const send = coalesced(async () => {
  const waiting = unsent.peek();
  if (!isOwn(waiting)) return;
  const { token: _, ...body } = waiting;
  const options = { ...inRoom(ownSeat.peek()?.room), body, headers: { "Neurode-Pass": waiting.token } };
  const isTaken = await reporting(() =>
    callFor(() => api.PUT("/api/v1/rooms/{room}/answer", { ...options, ...inTime() })),
  );
  if (isTaken) acknowledged.value = waiting;
  if (unsent.peek() === waiting) unsent.value = null;
});

effect(() => {
  if (isOwn(unsent.value)) send();
});

export const Bar = ({ share }: { share: number }) => <span class="share-bar" style={{ "--share": share }} />;

function Histogram({ bars }: { bars: Schemas["Bar"][] }) {
  const most = Math.max(1, ...bars.map(({ count }) => count));
  return (
    <ul class="histogram" aria-label={t("ask.histogram")}>
      {bars.map(({ value, count, is_right }) => (
        <li key={value} class={is_right ? "is-right" : ""}>
          <span class="name">
            {value === null ? t("ask.others") : n(value)}
            {is_right && " ✓"}
          </span>
          <Bar share={count / most} />
          <b>{count}</b>
        </li>
      ))}
    </ul>
  );
}

const bringIntoView = (element: Element | null) =>
  element?.scrollIntoView({ block: isTeacher.peek() ? "nearest" : "center" });

function blankOf({ sheet }: Schemas["OpenQuestion"]) {
  const row = sheet.rows.find(({ boxes }) => boxes.some(({ id }) => id));
  return { heading: row?.heading, box: row?.boxes.find(({ id }) => id) };
}

const Worked = ({ lines = [] }: { lines?: string[] }) =>
  lines.length ? (
    <p ref={bringIntoView} class="callout right worked-answer">
      <Marked html={lines.at(-1) ?? ""} />
    </p>
  ) : null;

function Counting({ asked }: { asked: Schemas["OpenQuestion"] }) {
  const { histogram = [], seats = [] } = board.value ?? {};
  const count = histogram.reduce((sum, bar) => sum + bar.count, 0);
  const end = () =>
    reporting(async () => {
      const step = asked.lines && askedStep.peek();
      await call(() => api.DELETE("/api/v1/rooms/{room}/question", here()));
      if (typeof step === "number") await (doc.peek().rule ? jumpTo(step + 1) : probeRow(step));
    });
  const reveal = () => reporting(() => call(() => api.POST("/api/v1/rooms/{room}/question/reveal", here())));
  return (
    <>
      <SheetView sheet={asked.sheet}>
        <Worked lines={asked.lines} />
        <Histogram bars={histogram} />
      </SheetView>
      <div class="sheet-foot actions">
        {!asked.lines && (
          <button type="button" class="primary" onClick={reveal}>
            {t("ask.reveal")}
          </button>
        )}
        <button type="button" class={asked.lines ? "primary" : ""} onClick={end}>
          {t(asked.lines ? "ask.go_on" : "ask.cancel")}
        </button>
        <span role="status">{t("ask.count", { count, total: seats.length })}</span>
      </div>
    </>
  );
}

function Predicting({ asked }: { asked: Schemas["OpenQuestion"] }) {
  const ofThis = (given: Given | null) =>
    isOwn(given) && given.question === asked.number ? given.answer : null;
  const given = ofThis(acknowledged.value) ?? asked.own;
  const [typed, setTyped] = useState(ofThis(unsent.value) ?? given ?? "");
  const { box } = blankOf(asked);
  const submit = (event: Event) => {
    event.preventDefault();
    unsent.value = { token: ownSeat.peek()?.token, question: asked.number, answer: typed };
  };
  return (
    <form onSubmit={submit}>
      <SheetView sheet={asked.sheet} />
      <Worked lines={asked.lines} />
      {asked.lines && given !== null && <p>{t("ask.yours", { answer: given })}</p>}
      {asked.histogram && <Histogram bars={asked.histogram} />}
      {!asked.lines && (
        <div class="sheet-foot actions">
          <label class="fillable">
            <Marked html={`${box?.html} = `} />
            <input
              type="text"
              required
              aria-label={box?.label}
              maxLength={40}
              autocomplete="off"
              autocapitalize="off"
              value={typed}
              onInput={({ currentTarget }) => setTyped(currentTarget.value)}
            />
          </label>
          <button type="submit" class="primary">
            {t("ask.send")}
          </button>
          <span role="status">
            {ofThis(unsent.value) !== null
              ? t("ask.sending")
              : given !== null && t("ask.sent", { answer: given })}
          </span>
        </div>
      )}
    </form>
  );
}

export function QuestionPage() {
  const asked = question.latest.value?.value;
  if (!asked || asked.number !== room.value?.question?.number) return null;
  return (
    <article class="exercise question">
      <div class="exercise-head">
        <h2>
          {blankOf(asked).heading}: <Marked html={`${blankOf(asked).box?.html} = ?`} />
        </h2>
        <p>{asked.sheet.task}</p>
      </div>
      {isTeacher.value ? <Counting asked={asked} /> : <Predicting key={asked.number} asked={asked} />}
    </article>
  );
}
