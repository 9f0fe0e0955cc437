/** Taking a seat and leaving it. A student's own device keeps the seat; on any other, it goes with the tab. */

import { batch } from "@preact/signals";
import { api, call, problemOf } from "../api/client";
import type { Schemas } from "../api/types";
import { reporting } from "../state/opening";
import { remembered } from "../state/storage";
import { openDialog } from "../state/view";
import type { Student } from "../teaching/BeginAttempt";
import { without } from "../teaching/practices";
import { isSeatInTab, keptWithSeat, prefersSeat, seat } from "./room";

const MOST_SEATS = 20;
/** Tablets are lent out by the classful, as computers are. */
const PHONE = "(pointer: coarse) and (max-width: 600px), (pointer: coarse) and (max-height: 520px)";

/** The room's count of calls when the student broke away. */
export const leftAtCall = keptWithSeat<number | null>("neurode.seat.left", null);
/** The last assignment and call that the page has acted on. */
export const seen = keptWithSeat<{ assignment?: string; calls?: number }>("neurode.seat.seen", {});
/** The device's owner's, so that a student of two courses returns to the same seat in each. */
const seats = remembered<Schemas["Joined"][]>("localStorage", "neurode.seats", []);
/** By student, until it has a seat, since a reply may be lost, and the teacher may yet allow this very token. */
const joining = keptWithSeat<Record<string, string>>("neurode.joining", {});

const newToken = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(20)), (byte) => byte.toString(16).padStart(2, "0")).join(
    "",
  );

export const seatsIn = (idOrCode: string) =>
  [seat.ofTab.peek() ?? [], seats.peek()]
    .flat()
    .filter(({ room, code }) => room === idOrCode || code === idOrCode.toUpperCase().replace(/\W/g, ""));

const bare = (text: string) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
const said = ({ name, student_number }: Student) => bare(name + student_number);
/** The server numbers namesakes, as in "Siti (2)". */
const givenName = ({ name }: Student) => bare(name.replace(/ \(\d+\)$/, ""));

const isSamePerson = (one: Student, other: Student) =>
  one.student_number && other.student_number
    ? bare(one.student_number) === bare(other.student_number)
    : givenName(one) === givenName(other);

/** A phone is taken to be its user's, until it has an owner who is somebody else. */
export function seemsOwnDevice(typed: Student): boolean {
  const [owner, guest] = [seats.peek()[0], seat.ofTab.peek()];
  if (guest && isSamePerson(typed, guest)) return false;
  return owner ? !said(typed) || isSamePerson(typed, owner) : matchMedia(PHONE).matches;
}

function noteJoining(who: string, token?: string, isOwnDevice = false): void {
  for (const each of [joining.ofTab, joining.ofDevice]) each.value = without(each.peek(), who);
  const kept = isOwnDevice ? joining.ofDevice : joining.ofTab;
  if (token) kept.value = { ...kept.peek(), [who]: token };
}

async function askForSeat(code: string, student: Student, isOwnDevice: boolean): Promise<Schemas["Joined"]> {
  const [who, earlier] = [`as ${said(student)}`, seatsIn(code).find((each) => said(each) === said(student))];
  const token = earlier?.token ?? joining.ofTab.peek()[who] ?? joining.ofDevice.peek()[who] ?? newToken();
  if (!earlier) noteJoining(who, token, isOwnDevice);
  try {
    const joined = await call(() => api.POST("/api/v1/join", { body: { room: code, ...student, token } }));
    noteJoining(who);
    return joined;
  } catch (error) {
    if (earlier || problemOf(error).code !== "pass_in_use") throw error;
    noteJoining(who);
    return askForSeat(code, student, isOwnDevice);
  }
}

function forgetSeat(token?: string): void {
  seats.value = seats.peek().filter((each) => each.token !== token);
  for (const kept of [seat.ofTab, seat.ofDevice]) if (kept.peek()?.token === token) kept.value = null;
}

export const join = (code: string, student: Student, isOwnDevice: boolean): Promise<boolean> =>
  reporting(async () => {
    const joined = await askForSeat(code, student, isOwnDevice);
    const isSame = joined.token === seat.peek()?.token;
    const [acted, left] = isSame ? [seen.peek(), leftAtCall.peek()] : [{}, null];
    batch(() => {
      forgetSeat(joined.token);
      [seat.ofTab.value, isSeatInTab.value] = [null, !isOwnDevice];
      [seat.value, seen.value, leftAtCall.value] = [joined, acted, left];
      [prefersSeat.value, openDialog.value] = [true, null];
      const others = seats.peek().filter(({ room }) => room !== joined.room);
      if (isOwnDevice) seats.value = [joined, ...others.slice(0, MOST_SEATS)];
    });
  });

export function leaveRoom(): void {
  batch(() => {
    forgetSeat(seat.peek()?.token);
    prefersSeat.value = false;
  });
}
