/** Who is where, and the room's switches. */

import { computed, signal } from "@preact/signals";
import { api, call, callFor } from "../api/client";
import type { Schemas } from "../api/types";
import { openTrusted, reporting } from "../state/opening";
import { openDialog, showDialog } from "../state/view";
import { CommonSlips, MarkFiles, release } from "../teaching/Assignments";
import type { Student as Named } from "../teaching/BeginAttempt";
import { t } from "../text/catalogue";
import { closeDialog, Dialog, Remark } from "../widgets/containers";
import { Check } from "../widgets/fields";
import { IconButton } from "../widgets/icons";
import { Bar } from "./QuestionPage";
import { hostedRoom, teacherKey } from "./room";
import { board, changeRoom, here, hidesNames, switches } from "./teacher";

const ofSeat = (seat: string) => ({ params: { path: { ...here().params.path, seat } } });

/** The board is often on the projector, where marks would tell a student which guess is right. */
const marksShownFor = signal<string | null>(null);
const isHeldBack = computed(() => {
  const given = board.value?.room.assignment;
  return !!given?.is_graded && !given.is_released;
});
const showsMarks = computed(
  () => !isHeldBack.value || marksShownFor.value === board.value?.room.assignment?.id,
);

const inFull = ({ name, student_number }: Named) => [name, student_number].filter(Boolean).join(" · ");

function SeatRequest({ seat, asker }: { seat: Schemas["SeatOnBoard"]; asker: Schemas["Asker"] }) {
  const { device } = asker;
  const options = { params: { ...ofSeat(seat.id).params, query: { device } } };
  const question = [
    t("board.confirm_move", { name: inFull(seat), device }),
    inFull(asker).toLowerCase() !== inFull(seat).toLowerCase() &&
      t("board.asked_as", { name: inFull(asker) }),
    seat.is_online && t("board.still_connected"),
  ];
  const allow = () =>
    confirm(question.filter(Boolean).join("\n\n")) &&
    reporting(() => call(() => api.POST("/api/v1/rooms/{room}/seats/{seat}/move", options)));
  const decline = () =>
    reporting(() => call(() => api.DELETE("/api/v1/rooms/{room}/seats/{seat}/move", options)));
  return (
    <div class="actions">
      <button type="button" class="primary" onClick={allow}>
        {t("board.move", { device })}
      </button>
      <button type="button" class="link" onClick={decline}>
        {t("board.decline")}
      </button>
    </div>
  );
}

function Student({ seat, number }: { seat: Schemas["SeatOnBoard"]; number: number }) {
  const { id, is_online, is_following, progress, asked_by } = seat;
  const name = hidesNames.value ? t("board.student", { number }) : seat.name;
  const project = () =>
    reporting(async () => {
      const own = await call(() => api.GET("/api/v1/rooms/{room}/seats/{seat}/document", ofSeat(id)));
      await openTrusted({ ...own, title: name });
      closeDialog();
    });
  const remove = () =>
    confirm(t("board.confirm_remove", { name })) &&
    reporting(() => call(() => api.DELETE("/api/v1/rooms/{room}/seats/{seat}", ofSeat(id))));
  const doing = !is_online ? "board.offline" : is_following ? "board.following" : "board.away";
  return (
    <li class={is_online ? "" : "offline"}>
      <div>
        <b title={hidesNames.value ? undefined : seat.student_number}>{name}</b>
        {progress ? (
          <small>
            <Bar share={(showsMarks.value ? progress.score : progress.answered) / progress.total} />{" "}
            {t(showsMarks.value ? "board.progress" : "board.answered", {
              answered: progress.answered,
              score: progress.score,
              total: progress.total,
            })}
          </small>
        ) : null}
        <small>
          {showsMarks.value && progress?.first_wrong
            ? `✗ ${progress.first_wrong}`
            : (!progress || !is_online) && t(doing)}
        </small>
      </div>
      <button type="button" class="link" aria-label={t("board.project", { name })} onClick={project}>
        {t("board.show")}
      </button>
      <IconButton icon="trash" label={t("board.remove", { name })} onClick={remove} />
      {asked_by && <SeatRequest seat={seat} asker={asked_by} />}
    </li>
  );
}

function Assignments({ room, code, slips }: Schemas["Board"]) {
  const [token, current] = [teacherKey.value ?? "", room.assignment];
  return (
    <>
      {room.assignments.toReversed().map(({ id, title, is_graded, is_released }) => (
        <div key={id} class="actions handout-row">
          <b>{title}</b>
          <MarkFiles id={id} token={token} title={`${room.title || code} ${title}`} />
          {is_graded && !is_released && (
            <button
              type="button"
              onClick={() => confirm(t("assignments.confirm_release")) && reporting(() => release(id, token))}
            >
              {t("assignments.release")}
            </button>
          )}
          {id === current?.id && isHeldBack.value && (
            <Check
              label={t("board.show_marks")}
              checked={showsMarks.value}
              onToggle={(on) => {
                marksShownFor.value = on ? id : null;
              }}
            />
          )}
          {id === current?.id && !room.is_closed && (
            <button
              type="button"
              onClick={() =>
                reporting(() => call(() => api.DELETE("/api/v1/rooms/{room}/assignment", here())))
              }
            >
              {t("board.end_exercise")}
            </button>
          )}
        </div>
      ))}
      {showsMarks.value && <CommonSlips slips={slips} />}
    </>
  );
}

async function deleteRoom(): Promise<void> {
  const options = here();
  if (!confirm(t("board.confirm_delete"))) return;
  hostedRoom.value = openDialog.value = null;
  await reporting(() => callFor(() => api.DELETE("/api/v1/rooms/{room}", options), "unknown_room"));
}

export function Board() {
  const [shown, { is_locked, is_exam, is_closed }] = [board.value, switches.value];
  const hideNames = (on: boolean) => {
    hidesNames.value = on;
  };
  return (
    <Dialog title={shown?.room.title || t("board.title")} wide>
      {shown && (
        <>
          <div class="actions board-switches">
            <Check label={t("board.hide_names")} checked={hidesNames.value} onToggle={hideNames} />
            <Check
              label={t("board.lock")}
              checked={is_locked}
              onToggle={(on) => changeRoom({ is_locked: on })}
            />
            <Check label={t("board.exam")} checked={is_exam} onToggle={(on) => changeRoom({ is_exam: on })} />
            <button type="button" onClick={() => changeRoom({ is_closed: !is_closed })}>
              {t(is_closed ? "board.reopen" : "board.close")}
            </button>
            <button type="button" onClick={deleteRoom}>
              {t("board.delete")}
            </button>
            <button type="button" onClick={showDialog("rooms")}>
              {t("board.other_rooms")}
            </button>
          </div>
          <Assignments {...shown} />
          {!shown.seats.length && <Remark>{t("board.nobody")}</Remark>}
          <ul class="seats">
            {shown.seats.map((seat, place) => (
              <Student key={seat.id} seat={seat} number={place + 1} />
            ))}
          </ul>
        </>
      )}
    </Dialog>
  );
}
