/** Who this tab is in a classroom, and the room as it was last heard of. */

import { computed, effect, signal } from "@preact/signals";
import { isClassroom, pass } from "../api/client";
import type { Schemas } from "../api/types";
import { remembered } from "../state/storage";
import { openDialog } from "../state/view";

export const teacherKey = remembered<string | null>("localStorage", "neurode.teacher", null);
/** For one tab only, so that a teacher's other tabs are not shown to the class. */
export const hostedRoom = remembered<string | null>("sessionStorage", "neurode.hosted", null);
export const seat = remembered<Schemas["Joined"] | null>("localStorage", "neurode.seat", null);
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
  if (key) [teacherKey.value, openDialog.value] = [key, "rooms"];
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
