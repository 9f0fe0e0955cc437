import { api, call, heldByExam, isClassroom } from "../api/client";
import { notify } from "../state/notices";
import { reporting } from "../state/opening";
import { showDialog } from "../state/view";
import { isTaskShown } from "../teaching/task";
import { t } from "../text/catalogue";
import { Menu, MenuItem } from "../widgets/containers";
import { IconButton } from "../widgets/icons";
import { isConnected } from "./events";
import { isSittingExam, isTeacher, ownSeat, room } from "./room";
import { leaveRoom } from "./seating";
import { breakAway, comeBack, isWatching, openAssignment } from "./student";
import { board, here, hosting } from "./teacher";

const Action = ({ label, onClick, isMain }: { label: string; onClick: () => unknown; isMain?: boolean }) => (
  <button type="button" class={isMain ? "primary" : ""} onClick={() => onClick()}>
    {label}
  </button>
);

const callBack = async () =>
  (await reporting(() => call(() => api.POST("/api/v1/rooms/{room}/call", here())))) &&
  notify(t("room.called"));

function TeacherBar() {
  const shown = board.value;
  if (!hosting.value || !shown)
    return (
      <>
        <span class="room-state">{t(hosting.value ? "room.connecting" : "room.none_open")}</span>
        <Action label={t("rooms.title")} onClick={showDialog("rooms")} isMain />
      </>
    );
  const online = shown.seats.filter(({ is_online }) => is_online);
  const counts = {
    online: online.length,
    following: online.filter(({ is_following }) => is_following).length,
  };
  const state = !isConnected.value
    ? "room.connecting"
    : shown.room.is_closed
      ? "room.closed"
      : shown.room.is_exam
        ? "room.exam_counts"
        : "room.counts";
  return (
    <>
      <button
        type="button"
        class="room-code"
        aria-label={t("invite.title")}
        title={t("invite.title")}
        onClick={showDialog("invite")}
      >
        {shown.code}
      </button>
      <span class="room-state" role="status">
        {t(state, counts)}
      </span>
      {shown.is_held_by_an_exam && (
        <Action label={t("room.held_by_exam")} onClick={showDialog("rooms")} isMain />
      )}
      {!shown.room.is_closed && (
        <>
          <Action label={t("room.call_back")} onClick={callBack} />
          <Action label={t("ask.open")} onClick={showDialog("ask")} />
          <Action label={t("assign.open")} onClick={showDialog("assign")} />
        </>
      )}
      <Action label={t("board.title")} onClick={showDialog("board")} />
    </>
  );
}

function Exercises() {
  const [only, ...others] = room.value?.assignments ?? [];
  if (!only) return null;
  if (!others.length) return <Action label={t("room.exercise")} onClick={() => openAssignment(only.id)} />;
  return (
    <Menu label={t("room.exercise")}>
      {[only, ...others].map(({ id, title }, place) => (
        <MenuItem key={id} label={`${place + 1}. ${title}`} onClick={() => openAssignment(id)} />
      ))}
    </Menu>
  );
}

function StudentBar({ name }: { name: string }) {
  const isOpen = !!room.value && !room.value.is_closed;
  const doing =
    isSittingExam.value || heldByExam.value
      ? "room.exam"
      : isWatching.value
        ? "room.following"
        : "room.on_your_own";
  const state = !isConnected.value || !room.value ? "room.connecting" : isOpen ? doing : "room.closed";
  const isFree = isOpen && !isSittingExam.value && !room.value?.question;
  return (
    <>
      <span class={`room-state ${state === "room.following" ? "following" : ""}`} role="status">
        <b>{name}</b> · {t(state)}
      </span>
      {!room.value?.question && !isTaskShown.value && <Exercises />}
      {isFree &&
        (isWatching.value ? (
          <Action label={t("room.try_it")} onClick={breakAway} />
        ) : (
          <Action label={t("room.come_back")} onClick={comeBack} isMain />
        ))}
      <IconButton
        icon="close"
        label={t("room.leave")}
        onClick={() => confirm(t("room.confirm_leave")) && leaveRoom()}
      />
    </>
  );
}

export function RoomBar() {
  if (!isClassroom.value) return null;
  return (
    <section class={`room-bar ${isConnected.value ? "" : "cut-off"}`} aria-label={t("room.name")}>
      {isTeacher.value ? (
        <TeacherBar />
      ) : ownSeat.value ? (
        <StudentBar name={ownSeat.value.name} />
      ) : (
        <>
          <span class="room-state">{t(heldByExam.value ? "room.exam_elsewhere" : "room.have_a_code")}</span>
          <Action label={t("join.title")} onClick={showDialog("join")} isMain />
        </>
      )}
    </section>
  );
}

export const ExamPause = () => (
  <article class="exercise">
    <h2>{t("room.exam")}</h2>
    <p>{t("room.exam_wait")}</p>
  </article>
);
