import { useEffect, useMemo, useState } from "preact/hooks";
import { api, call } from "../api/client";
import type { Schemas } from "../api/types";
import { openTrusted, reporting } from "../state/opening";
import { jumpTo } from "../state/player";
import { language } from "../state/preferences";
import { summary } from "../state/run";
import { openDialog } from "../state/view";
import { cursor } from "../state/work";
import { type Student, StudentFields, studentIn } from "../teaching/BeginAttempt";
import { exerciseFromRun, generators, PREDICTED_STEPS } from "../teaching/Learn";
import { Marked, nameOf } from "../teaching/SheetView";
import { reader } from "../teaching/task";
import { t } from "../text/catalogue";
import { Copyable } from "../widgets/Copyable";
import { closeDialog, Dialog, Remark } from "../widgets/containers";
import { Captioned, Check, Choice, fieldsOf, submitted } from "../widgets/fields";
import { askedStep } from "./QuestionPage";
import { hostedRoom, inRoom, invitedRoom, keyOfDevice, keyOfTab, teacherKey } from "./room";
import { join, seatsIn, seemsOwnDevice } from "./seating";
import { board, here, switches } from "./teacher";

function useFetched<Value>(fetch: () => Promise<Value>, ...inputs: unknown[]): Value | undefined {
  const [value, setValue] = useState<Value>();
  useEffect(() => void reporting(async () => setValue(await fetch())), inputs);
  return value;
}

function forgetInvitation(): void {
  invitedRoom.value = null;
}

export function Join() {
  const known = seatsIn(invitedRoom.value ?? "")[0];
  const [typed, setTyped] = useState<Student>(known ?? { name: "", student_number: "" });
  const [chosen, choose] = useState<boolean>();
  const isOwnDevice = chosen ?? seemsOwnDevice(typed);
  const enter = async (field: (name: string) => string) => {
    if (await join(invitedRoom.peek() ?? field("code"), studentIn(field), isOwnDevice)) forgetInvitation();
  };
  // Drawing the form anew on the box's own input would put its tick back before it is heard.
  const noteTyping = (event: Event) =>
    (event.target as HTMLInputElement).type === "text" && setTyped(studentIn(fieldsOf(event)));
  useEffect(() => forgetInvitation, []);
  return (
    <Dialog title={t("join.title")}>
      <form class="joining" onSubmit={submitted(enter)} onInput={noteTyping}>
        {!invitedRoom.value && (
          <Captioned caption={t("join.code")}>
            <input
              name="code"
              autofocus
              type="text"
              class="room-code"
              required
              maxLength={12}
              autocomplete="off"
              autocapitalize="characters"
            />
          </Captioned>
        )}
        <StudentFields known={known} />
        <Check label={t("join.own_device")} checked={isOwnDevice} onToggle={choose} />
        <Remark>{t(isOwnDevice ? "join.kept_by_device" : "join.kept_by_tab")}</Remark>
        <button type="submit" class="primary">
          {t("join.enter")}
        </button>
      </form>
    </Dialog>
  );
}

/** Or the class would be shown whatever this tab happens to have open. */
const takeUp = (id: string) =>
  reporting(async () => {
    const { document, place } = await call(() => api.GET("/api/v1/rooms/{room}", inRoom(id)));
    if (!document || id === hostedRoom.peek()) return;
    await openTrusted(await call(() => api.GET("/api/v1/rooms/{room}/document", inRoom(id))));
    await jumpTo(place?.step ?? 0, { part: place?.part ?? undefined, edited: place?.edited });
  });

export function Rooms() {
  const rooms = useFetched(() => call(() => api.GET("/api/v1/rooms")));
  const host = (id: string, next: "invite" | "board") => {
    [hostedRoom.value, openDialog.value] = [id, next];
  };
  const open = (field: (name: string) => string) =>
    reporting(async () =>
      host((await call(() => api.POST("/api/v1/rooms", { body: { title: field("title") } }))).id, "invite"),
    );
  const forget = () => {
    keyOfTab.value = keyOfDevice.value = hostedRoom.value = openDialog.value = null;
  };
  const keep = (isOwnDevice: boolean) => {
    [keyOfTab.value, keyOfDevice.value] = [teacherKey.peek(), isOwnDevice ? teacherKey.peek() : null];
  };
  return (
    <Dialog title={t("rooms.title")}>
      <form class="actions link-row" onSubmit={submitted(open)}>
        <input
          name="title"
          autofocus
          type="text"
          maxLength={100}
          aria-label={t("rooms.name")}
          placeholder={t("rooms.name")}
        />
        <button type="submit" class="primary">
          {t("rooms.open")}
        </button>
      </form>
      {!!rooms?.length && <h3>{t("rooms.earlier")}</h3>}
      <div class="formats">
        {rooms?.map(({ id, code, title, is_closed, is_exam }) => (
          <button
            key={id}
            type="button"
            onClick={() => takeUp(id).then(() => host(id, is_closed || is_exam ? "board" : "invite"))}
          >
            <b>{title || code}</b>
            <small>{is_closed ? t("room.closed") : is_exam ? t("rooms.in_exam") : title && code}</small>
          </button>
        ))}
      </div>
      <div class="actions key-keeping">
        <Check label={t("rooms.keep_key")} checked={keyOfDevice.value === teacherKey.value} onToggle={keep} />
        <button type="button" class="link" onClick={forget}>
          {t("rooms.forget")}
        </button>
      </div>
    </Dialog>
  );
}

export function Invite() {
  const [address, setAddress] = useState(0);
  const given = useFetched(
    () =>
      call(() =>
        api.GET("/api/v1/rooms/{room}/invitation", { params: { ...here().params, query: { address } } }),
      ),
    address,
  );
  const { code, seats = [], room } = board.value ?? {};
  return (
    <Dialog title={room?.title || t("invite.title")} wide>
      {given && (
        <div class="invitation-card">
          <img src={given.qr} alt={t("invite.qr")} />
          <div>
            <p>{t("invite.go_to")}</p>
            <b class="address">
              {given.addresses[address % given.addresses.length]?.replace(/^http:\/\/|\/$/g, "")}
            </b>
            <p>{t("invite.type")}</p>
            <b class="room-code">{code}</b>
            <p role="status">{t("invite.joined", { count: seats.length })}</p>
            <Copyable label={t("assignments.link")} text={given.link} />
            {given.addresses.length > 1 && (
              <button type="button" class="link" onClick={() => setAddress(address + 1)}>
                {t("invite.other_address")}
              </button>
            )}
          </div>
        </div>
      )}
    </Dialog>
  );
}

export function Ask() {
  const exercise = useMemo(() => {
    const steps = summary.peek()?.steps ?? Infinity;
    const atTheEnd = cursor.peek().step >= steps && { start: Math.max(0, steps - PREDICTED_STEPS) };
    return { ...exerciseFromRun(), count: PREDICTED_STEPS, ...atTheEnd };
  }, []);
  const sheet = useFetched(() =>
    call(() => api.POST("/api/v1/exercises/sheet", { body: { exercise, reader: reader.peek() } })),
  );
  const blanks = sheet?.rows.flatMap(({ boxes }) => boxes.filter(({ id }) => id)) ?? [];
  const ask = (box: Schemas["Box"], row: number) =>
    reporting(async () => {
      const body = { exercise: { ...exercise, given: blanks.indexOf(box) } };
      await call(() => api.PUT("/api/v1/rooms/{room}/question", { ...here(), body }));
      askedStep.value = (exercise.start ?? 0) + row;
      closeDialog();
    });
  return (
    <Dialog title={t("ask.title")}>
      <Remark>{t("ask.about")}</Remark>
      {sheet?.rows.map((row, number) => (
        <section key={number}>
          <h3>{row.heading}</h3>
          <div class="actions">
            {row.boxes
              .filter(({ id }) => id)
              .map((box) => (
                <button
                  key={box.id}
                  type="button"
                  aria-label={nameOf(row, box)}
                  onClick={() => ask(box, number)}
                >
                  <Marked html={box.html} />
                </button>
              ))}
          </div>
        </section>
      ))}
    </Dialog>
  );
}

export function Assign() {
  const [[generator, setGenerator], [graded, setGraded]] = [
    useState<Schemas["GeneratorSummary"]["id"] | "">("perceptron"),
    useState(false),
  ];
  const listed = generators.latest.value?.value ?? [];
  const options = [
    ...listed.map(({ id, title }) => [id, title] as const),
    ["", t("assign.this_run")] as const,
  ];
  const handOut = () =>
    reporting(async () => {
      const body = {
        exercise: generator ? { generator } : { ...exerciseFromRun(), start: 0, vary: true },
        graded: graded || switches.peek().is_exam,
      };
      await call(() =>
        api.POST("/api/v1/rooms/{room}/assignment", {
          ...here(),
          body,
          headers: { "Accept-Language": language.peek() },
        }),
      );
      openDialog.value = "board";
    });
  return (
    <Dialog title={t("assign.title")}>
      <Remark>{t("assign.about")}</Remark>
      <div class="actions">
        <Choice label={t("learn.exercises")} value={generator} options={options} onChoose={setGenerator} />
        <Check label={t("handout.graded")} checked={graded || switches.value.is_exam} onToggle={setGraded} />
        <button type="button" class="primary" onClick={handOut}>
          {t("assign.go")}
        </button>
      </div>
      <Remark>{t("assign.homework")}</Remark>
    </Dialog>
  );
}
