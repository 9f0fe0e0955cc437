/** The plots at the size of a report's figures, to take away as pictures. */

import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import { curvesOf, ErrorCurve } from "../plots/ErrorCurve";
import { Pictures } from "../plots/Pictures";
import { photograph } from "../plots/photograph";
import { download } from "../state/opening";
import { numberStyle } from "../state/preferences";
import { latestSummary } from "../state/run";
import { openPicture } from "../state/view";
import { doc } from "../state/work";
import { lookUp, t, titleOf } from "../text/catalogue";
import { Dialog } from "../widgets/containers";

/** Excel reads ÷ wrongly without it. */
const BYTE_ORDER_MARK = "\uFEFF";

const save = (file: Blob, name: string, suffix: string) =>
  download(file, `${titleOf(doc.peek().title)} - ${name}.${suffix}`);

function saveErrors(): void {
  const [{ errors, rows, tests, hasTest }, { mark }] = [curvesOf(latestSummary.peek()), numberStyle.peek()];
  const tested = new Map(tests.map(({ x, y }) => [x, y]));
  const heads = hasTest
    ? [t("results.training"), t("results.test")].map((title) => t("curve.per_row", { title }))
    : [t("results.training")];
  const numbers = errors.map((error, place) =>
    [place + 1, error / rows, tested.get(place + 1) ?? ""].map((each) => String(each).replace(".", mark)),
  );
  const lines = [["epoch", ...heads], ...numbers].map((row) =>
    row.slice(0, 1 + heads.length).join(mark === "," ? ";" : ","),
  );
  save(
    new Blob([BYTE_ORDER_MARK, `${lines.join("\r\n")}\r\n`], { type: "text/csv" }),
    t("curve.title"),
    "csv",
  );
}

function Figure({
  name,
  part,
  extra,
  children,
}: {
  name: string;
  part: string;
  extra?: ComponentChildren;
  children: ComponentChildren;
}) {
  const holder = useRef<HTMLDivElement>(null);
  async function saveAsPng(): Promise<void> {
    const drawn = holder.current?.querySelector(part);
    if (drawn) save(await photograph(drawn), name, "png");
  }
  return (
    <div ref={holder} class="report-figure">
      {children}
      <div class="actions">
        <button type="button" aria-label={t("figures.save", { name })} onClick={saveAsPng}>
          {t("figures.png")}
        </button>
        {extra}
      </div>
    </div>
  );
}

export function Figures() {
  const numbers = (
    <button type="button" onClick={saveErrors}>
      {t("figures.csv")}
    </button>
  );
  return (
    <Dialog title={t("figures.title")} wide>
      <div class="report-figures">
        <Figure name={lookUp(`tab.${openPicture.value}`)} part="[role=tabpanel]">
          <Pictures />
        </Figure>
        {!!doc.value.rule && (
          <Figure name={t("curve.title")} part=".error-curve" extra={numbers}>
            <ErrorCurve />
          </Figure>
        )}
      </div>
    </Dialog>
  );
}
