/** The exercise in hand, for a whole class: on paper, in Moodle, or by link. */

import { useState } from "preact/hooks";
import { api, call } from "../api/client";
import { download, reporting } from "../state/opening";
import { openDialog } from "../state/view";
import { t } from "../text/catalogue";
import { Dialog, Remark } from "../widgets/containers";
import { Captioned, Check, NumberField, submitted } from "../widgets/fields";
import { handOutByLink } from "./Assignments";
import { exercise, reader, shown } from "./task";

const SUFFIXES = { print: "html", moodle: "xml" };

export function Handout() {
  const [[sheets, setSheets], [graded, setGraded], [varies, setVaries]] = [
    useState(30),
    useState(true),
    useState(true),
  ];
  const [practice, title] = [exercise.value, shown.value?.value?.sheet.title ?? ""];
  if (!practice) return null;
  const given = practice.generator ? practice : { ...practice, vary: varies };
  const isAlike = !practice.generator && !varies;
  const write = (format: keyof typeof SUFFIXES) => () =>
    reporting(async () => {
      const body = {
        exercise: given,
        reader: { ...reader.peek(), theme: "light" as const },
        sheets: isAlike ? 1 : sheets,
      };
      const file = await call(() =>
        api.POST("/api/v1/exercises/handout/{format}", {
          params: { path: { format } },
          body,
          parseAs: "blob",
        }),
      );
      download(file, `${title}.${SUFFIXES[format]}`);
    });
  const handOut = (field: (name: string) => string) =>
    reporting(async () => {
      await handOutByLink({ exercise: given, graded }, field("title").trim() || title);
      openDialog.value = "assignments";
    });
  return (
    <Dialog title={t("handout.title")}>
      {!practice.generator && <Check label={t("handout.vary")} checked={varies} onToggle={setVaries} />}
      <h3>{t("handout.files")}</h3>
      <div class="actions">
        {!isAlike && (
          <Captioned caption={t("handout.sheets")}>
            <NumberField label={t("handout.sheets")} value={sheets} whole least={1} onCommit={setSheets} />
          </Captioned>
        )}
        <button type="button" onClick={write("print")}>
          {t("handout.print")}
        </button>
        <button type="button" onClick={write("moodle")}>
          {t("handout.moodle")}
        </button>
      </div>
      <h3>{t("handout.online")}</h3>
      <form class="actions" onSubmit={submitted(handOut)}>
        <Captioned caption={t("handout.name")}>
          <input name="title" type="text" maxLength={100} placeholder={title} autocomplete="off" />
        </Captioned>
        <Check label={t("handout.graded")} checked={graded} onToggle={setGraded} />
        <button type="submit" class="primary">
          {t("handout.link")}
        </button>
      </form>
      <Remark>{t("handout.solvable")}</Remark>
    </Dialog>
  );
}
