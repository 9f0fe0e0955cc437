/** Who this tab is in a classroom, and the room as it was last heard of. */

import { computed, effect, signal } from "@preact/signals";
import { isClassroom, pass } from "../api/client";
import type { Schemas } from "../api/types";
import { remembered, rememberedInEither } from "../state/storage";
import { openDialog } from "../state/view";

/** The laptop that serves the class has the teacher's key in a file anyway. */
const IS_ON_THE_SERVER = ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);

/** The next user of a shared computer must not find a key or a seat, so these are one tab's unless asked. */
export const keyOfTab = remembered<string | null>("sessionStorage", "neurode.teacher", null);
export const keyOfDevice = remembered<string | null>("localStorage", "neurode.teacher", null);
export const teacherKey = computed(() => keyOfTab.value ?? keyOfDevice.value);
export const isSeatInTab = remembered("sessionStorage", "neurode.seat.in-tab", false);
export const keptWithSeat = <Value>(key: string, usual: Value) => rememberedInEither(isSeatInTab, key, usual);

/** For one tab only, so that a teacher's other tabs are not shown to the class. */
export const hostedRoom = remembered<string | null>("sessionStorage", "neurode.hosted", null);
export const seat = keptWithSeat<Schemas["Joined"] | null>("neurode.seat", null);
/** A teacher may also join, in another tab, to see what the class sees. */
export const prefersSeat = remembered("sessionStorage", "neurode.seated", false);
/** The room whose link was followed. */
export const invitedRoom = signal<string | null>(null);
export const room = signal<Schemas["RoomView"] | null>(null);

export const isTeacher = computed(() => !!teacherKey.value && !prefersSeat.value);
export const ownSeat = computed(() => (isClassroom.value && !isTeacher.value ? seat.value : null));
export const isSittingExam = computed(
  () => !!ownSeat.value && !!room.value?.is_exam && !room.value.is_closed,
);
export const inRoom = (id: string | null | undefined) => ({ params: { path: { room: id ?? "" } } });

function readLink(): void {
  const fields = new URLSearchParams(location.hash.slice(1));
  const [key, id] = [fields.get("teacher"), fields.get("room")];
  if (!key && !id) return;
  // The address bar is often on the projector.
  history.replaceState(null, "", location.pathname);
  prefersSeat.value = !key;
  if (key && IS_ON_THE_SERVER) keyOfDevice.value = key;
  if (key) [keyOfTab.value, openDialog.value] = [key, "rooms"];
  // Also where this browser has a seat, since it may have been passed on.
  else [invitedRoom.value, openDialog.value] = [id, "join"];
}

export function takePass(): void {
  readLink();
  addEventListener("hashchange", readLink);
  effect(() => {
    pass.value = isTeacher.value ? teacherKey.value : (seat.value?.token ?? null);
  });
}
