/** The plots at the size of a report's figures, to take away as pictures. */

import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import { curvesOf, ErrorCurve } from "../plots/ErrorCurve";
import { Pictures } from "../plots/Pictures";
import { photograph } from "../plots/photograph";
import { exportNumbers } from "../state/exporting";
import { download } from "../state/opening";
import { numberStyle } from "../state/preferences";
import { latestSummary } from "../state/run";
import { openPicture } from "../state/view";
import { doc } from "../state/work";
import { lookUp, t, titleOf } from "../text/catalogue";
import { Dialog } from "../widgets/containers";

/** Excel reads ÷ wrongly without it. */
const BYTE_ORDER_MARK = "\uFEFF";

const NUMBERS_BEHIND: Record<string, "weights" | "results" | undefined> = {
  results: "results",
  matrices: "weights",
  weights: "weights",
  templates: "weights",
};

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
  onSaveNumbers,
  children,
}: {
  name: string;
  part: string;
  onSaveNumbers?: () => void;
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
        {onSaveNumbers && (
          <button type="button" aria-label={t("figures.save_numbers", { name })} onClick={onSaveNumbers}>
            {t("figures.csv")}
          </button>
        )}
      </div>
    </div>
  );
}

export function Figures() {
  const format = NUMBERS_BEHIND[openPicture.value];
  return (
    <Dialog title={t("figures.title")} wide>
      <div class="report-figures">
        <Figure
          name={lookUp(`tab.${openPicture.value}`)}
          part="[role=tabpanel]"
          onSaveNumbers={format && (() => exportNumbers(format))}
        >
          <Pictures />
        </Figure>
        {!!doc.value.rule && (
          <Figure name={t("curve.title")} part=".error-curve" onSaveNumbers={saveErrors}>
            <ErrorCurve />
          </Figure>
        )}
      </div>
    </Dialog>
  );
}
