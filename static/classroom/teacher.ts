/** The teacher's page sends what it shows, and hears the board. */

import { batch, computed, effect, signal } from "@preact/signals";
import { api, call, rest } from "../api/client";
import type { Doc, Schemas } from "../api/types";
import { live } from "../state/live";
import { notify } from "../state/notices";
import { currentPlace, reporting } from "../state/opening";
import { language } from "../state/preferences";
import { isProbing, probeInputs } from "../state/probe";
import { traits } from "../state/stage";
import { remembered } from "../state/storage";
import { cursor, doc } from "../state/work";
import { t } from "../text/catalogue";
import { coalesced, listen } from "./events";
import { hostedRoom, inRoom, isTeacher, room } from "./room";

const MOST_LIVE_WEIGHTS = 500;
/** A whole class redraws at each, so a run that trains live is shown in glimpses. */
const LIVE_PAUSE_MS = 600;

export const board = signal<Schemas["Board"] | null>(null);
export const hidesNames = remembered("localStorage", "neurode.board.anonymous", false);
export const hosting = computed(() => (isTeacher.value ? hostedRoom.value : null));
export const here = () => inRoom(hosting.peek());

/** What the teacher has set, and the revision of the room that holds it, once the server has said. */
const wish = signal<{ room: string; change: Schemas["RoomChange"]; revision: number } | null>(null);
const unconfirmed = computed(() => {
  const [wished, shown] = [wish.value, board.value?.room];
  return wished && wished.room === shown?.id && wished.revision > shown.revision ? wished.change : {};
});

/** A board that was read before a click must not flip the switch back, or the next click would repeat it. */
export const switches = computed(() => ({
  is_locked: !!board.value?.is_locked,
  is_exam: !!board.value?.room.is_exam,
  is_closed: !!board.value?.room.is_closed,
  ...unconfirmed.value,
}));

const sendWish = coalesced(async () => {
  const wished = wish.peek();
  if (!wished) return;
  const options = { ...inRoom(wished.room), body: wished.change };
  await reporting(async () => {
    const { revision } = await call(() => api.PATCH("/api/v1/rooms/{room}", options));
    if (wish.peek() === wished) wish.value = { ...wished, revision };
  });
  if (wish.peek() === wished) wish.value = null;
});

export function changeRoom(change: Schemas["RoomChange"]): void {
  wish.value = {
    room: hosting.peek() ?? "",
    change: { ...unconfirmed.peek(), ...change },
    revision: Infinity,
  };
  sendWish();
}

const place = computed((): Schemas["Place"] | null => {
  const { weights = [] } = cursor.value;
  if (live.value)
    return weights.length && weights.length <= MOST_LIVE_WEIGHTS
      ? { step: cursor.value.step, weights }
      : null;
  return { ...currentPlace(), inputs: isProbing.value && !traits.value.settles ? probeInputs.value : [] };
});
const isOnAir = computed(() => !!hosting.value && !!board.value && !board.value.room.is_closed);

let sent: { room: string | null; doc: Doc } | null = null;

const show = coalesced(async () => {
  const [id, shown, where] = [hosting.peek(), doc.peek(), place.peek()];
  if (!isOnAir.peek() || !where) return;
  const body = { ...where, document: sent?.room === id && sent.doc === shown ? undefined : shown };
  const isShown = await reporting(
    () => call(() => api.PUT("/api/v1/rooms/{room}/show", { ...inRoom(id), body })),
    t("room.not_shown"),
  );
  sent = isShown ? { room: id, doc: shown } : null;
  if (live.peek() || body.document) await rest(live.peek() ? LIVE_PAUSE_MS : LIVE_PAUSE_MS / 3);
});

function hear(event: string, data: string): void {
  batch(() => {
    board.value = event === "board" ? JSON.parse(data) : null;
    room.value = board.value?.room ?? null;
    if (event === "board") return;
    hostedRoom.value = null;
    notify(t("room.gone"), true);
  });
}

export function teach(): void {
  effect(() => {
    const [id, headers] = [hosting.value, { "Accept-Language": language.value }];
    if (!id) return;
    const stop = listen(
      (signal) =>
        api.GET("/api/v1/rooms/{room}/board/events", { ...inRoom(id), headers, signal, parseAs: "stream" }),
      hear,
    );
    return () => {
      stop();
      if (hosting.peek() !== id) board.value = room.value = null;
    };
  });
  effect(() => {
    if (isOnAir.value && doc.value && place.value) show();
  });
}
