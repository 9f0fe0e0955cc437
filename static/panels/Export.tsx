import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import {
  diagramPreview,
  exportAs,
  exportedSteps,
  exportTheme,
  FORMATS,
  type Format,
  isStructureOnly,
  type Subject,
} from "../state/exporting";
import { canBeScored } from "../state/scores";
import { showDialog } from "../state/view";
import { lookUp, t } from "../text/catalogue";
import { sayProblem } from "../text/messages";
import { Dialog, Remark } from "../widgets/containers";
import { Captioned, Check, NumberField, Segments } from "../widgets/fields";

function Formats({ subject, children }: { subject: Subject; children?: ComponentChildren }) {
  const [underWay, setUnderWay] = useState<string>();
  async function write(format: Format, suffix: string): Promise<void> {
    setUnderWay(format);
    await exportAs(subject, format, suffix);
    setUnderWay(undefined);
  }
  return (
    <div class="formats">
      {Object.entries(FORMATS[subject])
        .filter(([format]) => format !== "results" || canBeScored.value)
        .map(([format, suffix]) => (
          <button
            key={format}
            type="button"
            aria-label={lookUp(`export.${format}`)}
            aria-description={lookUp(`export.${format}.about`)}
            aria-busy={underWay === format}
            onClick={() => write(format as Format, suffix)}
          >
            <b>{lookUp(`export.${format}`)}</b>
            <small>{lookUp(`export.${format}.about`)}</small>
          </button>
        ))}
      {children}
    </div>
  );
}

function Preview() {
  const { value, problem } = diagramPreview.latest.value ?? {};
  return (
    <div class="export-preview">
      {value && <img src={value} alt={t("export.diagram")} />}
      {problem && <Remark>{sayProblem(problem, false)}</Remark>}
    </div>
  );
}

function StepRange() {
  const { first, count } = exportedSteps.value;
  const choose = (change: Partial<typeof exportedSteps.value>) => {
    exportedSteps.value = { first, count, ...change };
  };
  return (
    <>
      <Captioned caption={t("export.first")}>
        <NumberField
          label={t("export.first")}
          value={first}
          whole
          least={1}
          onCommit={(first) => choose({ first })}
        />
      </Captioned>
      <Captioned caption={t("export.count")}>
        <NumberField
          label={t("export.count")}
          placeholder={t("export.count_auto")}
          value={count}
          whole
          least={1}
          onCommit={(count) => choose({ count })}
          onClear={() => choose({ count: undefined })}
        />
      </Captioned>
    </>
  );
}

export function Export() {
  return (
    <Dialog title={t("export.title")}>
      <div class="export-head">
        <h3>{t("export.diagram")}</h3>
        <Check
          label={t("export.structure_only")}
          checked={isStructureOnly.value}
          onToggle={(on) => {
            isStructureOnly.value = on;
          }}
        />
        <Segments
          label={t("preference.theme")}
          value={exportTheme.value}
          options={(["light", "dark"] as const).map((name) => [name, t(`preference.theme.${name}`)])}
          onChoose={(name) => {
            exportTheme.value = name;
          }}
        />
      </div>
      <Preview />
      <Formats subject="diagram" />
      <div class="export-head">
        <h3>{t("export.solution")}</h3>
        <StepRange />
      </div>
      <Formats subject="steps" />
      <div class="export-head">
        <h3>{t("export.program")}</h3>
      </div>
      <Formats subject="network">
        <button type="button" aria-label={t("figures.open")} onClick={showDialog("figures")}>
          <b>{t("figures.open")}</b>
          <small>{t("figures.about")}</small>
        </button>
      </Formats>
    </Dialog>
  );
}
