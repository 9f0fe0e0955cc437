/** A student's way into an assignment. Only the tab remembers it, since a class may share a browser. */

import { useEffect, useState } from "preact/hooks";
import { api, call } from "../api/client";
import type { Schemas } from "../api/types";
import { reporting } from "../state/opening";
import { t } from "../text/catalogue";
import { Dialog, Remark } from "../widgets/containers";
import { Captioned, Check, submitted } from "../widgets/fields";
import { beginTask, invitedTo } from "./task";

export type Student = Pick<Schemas["Joined"], "name" | "student_number">;

export const studentIn = (field: (name: string) => string): Student => ({
  name: field("name"),
  student_number: field("student_number"),
});

export const StudentFields = ({ known }: { known?: Student }) => (
  <>
    <Captioned caption={t("assignments.name")}>
      <input name="name" defaultValue={known?.name} autofocus type="text" required maxLength={60} />
    </Captioned>
    <Captioned caption={t("assignments.student_number")}>
      <input name="student_number" defaultValue={known?.student_number} type="text" maxLength={30} />
    </Captioned>
  </>
);

/** The link stays in the address while the form is open, so that a reload comes back to it. */
function dropInvitation(): void {
  if (location.hash.includes("assignment=")) history.replaceState(null, "", location.pathname);
}

export function BeginAttempt() {
  const [showsPin, setShowsPin] = useState(false);
  useEffect(() => dropInvitation, []);
  const begin = (field: (name: string) => string) =>
    reporting(async () => {
      const params = { path: { id: invitedTo.peek() ?? "" } };
      const body = { ...studentIn(field), pin: field("pin") };
      const { id } = await call(() => api.POST("/api/v1/assignments/{id}/attempts", { params, body }));
      beginTask({ attempt: id });
    });
  return (
    <Dialog title={t("assignments.begin")}>
      <form class="joining" onSubmit={submitted(begin)}>
        <Remark>{t("assignments.begin.about")}</Remark>
        <StudentFields />
        <Captioned caption={t("assignments.pin")}>
          <input
            name="pin"
            // As a password, a shared browser would offer to remember it.
            class={showsPin ? "" : "masked"}
            type="text"
            inputMode="numeric"
            autocomplete="off"
            required
            minLength={4}
            maxLength={20}
          />
        </Captioned>
        <Check label={t("assignments.pin.show")} checked={showsPin} onToggle={setShowsPin} />
        <Remark>{t("assignments.pin.about")}</Remark>
        <button type="submit" class="primary">
          {t("assignments.start")}
        </button>
      </form>
    </Dialog>
  );
}
