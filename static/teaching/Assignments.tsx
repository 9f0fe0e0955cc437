/** Assignments that were handed out from this browser. */

import { computed } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import { api, call, callFor, sharedRoot } from "../api/client";
import type { Schemas } from "../api/types";
import { teacherKey } from "../classroom/room";
import { IfOnlyLocal } from "../panels/Share";
import { download, reporting } from "../state/opening";
import { language } from "../state/preferences";
import { remembered } from "../state/storage";
import { dateOf, t } from "../text/catalogue";
import { Copyable } from "../widgets/Copyable";
import { Dialog, Remark } from "../widgets/containers";

interface HandedOut {
  id: string;
  token: string;
  title: string;
  at: number;
}

/** A teacher's has no token but their key, so its marks do not stay open on a shared computer. */
const kept = remembered<(Omit<HandedOut, "token"> & { token?: string })[]>(
  "localStorage",
  "neurode.assignments",
  [],
);
const handedOut = computed(() =>
  kept.value.flatMap(({ token = teacherKey.value, ...rest }) => (token ? [{ ...rest, token }] : [])),
);

export async function handOutByLink(given: Schemas["NewAssignment"], title: string): Promise<void> {
  const key = teacherKey.peek();
  const { id, edit_token } = await call(() =>
    api.POST("/api/v1/assignments", { body: { ...given, edit_token: key } }),
  );
  kept.value = [{ id, token: key ? undefined : edit_token, title, at: Date.now() }, ...kept.peek()];
}

const asOwner = (id: string, token: string) => ({
  params: { path: { id } },
  headers: { Authorization: `Bearer ${token}`, "Accept-Language": language.peek() },
});

export const release = (id: string, token: string) =>
  call(() => api.POST("/api/v1/assignments/{id}/release", asOwner(id, token)));

export function MarkFiles({ id, token, title }: Omit<HandedOut, "at">) {
  const save = (format: "xlsx" | "csv") => () =>
    reporting(async () => {
      const options = {
        ...asOwner(id, token),
        params: { path: { id }, query: { format } },
        parseAs: "blob",
      } as const;
      download(await call(() => api.GET("/api/v1/assignments/{id}/marks", options)), `${title}.${format}`);
    });
  return (
    <>
      {(["xlsx", "csv"] as const).map((format) => (
        <button key={format} type="button" onClick={save(format)}>
          {t("assignments.download", { format })}
        </button>
      ))}
    </>
  );
}

export const CommonSlips = ({ slips }: { slips: Schemas["CommonSlip"][] }) => (
  <ul class="common-slips">
    {slips.slice(0, 5).map(({ code, text, students }) => (
      <li key={code}>
        <b>{students}×</b> {text}
      </li>
    ))}
  </ul>
);

function Details(given: HandedOut) {
  const { id, token } = given;
  const [known, setKnown] = useState<[Schemas["AssignmentState"], Schemas["Marks"]]>();
  const refresh = () =>
    reporting(async () =>
      setKnown([
        await call(() => api.GET("/api/v1/assignments/{id}", asOwner(id, token))),
        (await call(() => api.GET("/api/v1/assignments/{id}/marks", asOwner(id, token)))) as Schemas["Marks"],
      ]),
    );
  useEffect(() => void refresh(), [id]);
  const remove = async () => {
    if (!confirm(t("assignments.confirm_delete"))) return;
    const isGone = await reporting(() =>
      callFor(() => api.DELETE("/api/v1/assignments/{id}", asOwner(id, token)), "unknown_assignment"),
    );
    if (isGone) kept.value = kept.peek().filter((each) => each.id !== id);
  };
  const [state, marks] = known ?? [];
  return (
    <>
      <Copyable label={t("assignments.link")} text={`${sharedRoot.value}#assignment=${id}`} />
      <Remark>{t("assignments.needs_server")}</Remark>
      <IfOnlyLocal />
      <div class="actions">
        <button type="button" onClick={refresh}>
          {t("assignments.refresh")}
        </button>
        <MarkFiles {...given} title={`${given.title} ${dateOf(given.at)}`} />
        {state?.is_graded && !state.is_released && (
          <button
            type="button"
            onClick={() =>
              confirm(t("assignments.confirm_release")) && reporting(() => release(id, token)).then(refresh)
            }
          >
            {t("assignments.release")}
          </button>
        )}
        <button type="button" onClick={remove}>
          {t("assignments.delete")}
        </button>
      </div>
      {marks && <CommonSlips slips={marks.slips} />}
      {marks && <Remark>{t(marks.students.length ? "assignments.sheets" : "assignments.nobody")}</Remark>}
      <table class="marks">
        <tbody>
          {marks?.students.map(({ attempt, name, student_number, score, total, first_wrong }) => (
            <tr key={attempt}>
              <th scope="row">
                <a href={`${sharedRoot.value}#attempt=${attempt}`} target="_blank" rel="noopener">
                  {name}
                </a>{" "}
                <span class="aside">{student_number}</span>
              </th>
              <td class="score">{`${score} / ${total}`}</td>
              <td class="aside">{first_wrong && `✗ ${first_wrong}`}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </>
  );
}

export function Assignments() {
  const [openId, setOpenId] = useState(handedOut.value[0]?.id);
  return (
    <Dialog title={t("assignments.title")}>
      <Remark>{t(handedOut.value.length ? "assignments.kept_here" : "assignments.none")}</Remark>
      {handedOut.value.map((each) => (
        <details
          key={each.id}
          class="assignment"
          open={each.id === openId}
          onToggle={(event) => event.currentTarget.open && setOpenId(each.id)}
        >
          <summary>
            <b>{each.title}</b> <span class="aside">{dateOf(each.at)}</span>
          </summary>
          {each.id === openId && <Details {...each} />}
        </details>
      ))}
    </Dialog>
  );
}
