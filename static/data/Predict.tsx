import { isRecurrent } from "../editing/network";
import { reporting } from "../state/opening";
import { jumpToEnd } from "../state/player";
import { latestSummary } from "../state/run";
import { data, rule, structure, traits } from "../state/stage";
import { cursor } from "../state/work";
import { n, t } from "../text/catalogue";
import { cellName, sayProblem } from "../text/messages";
import { Remark, Scrolls } from "../widgets/containers";
import { Check } from "../widgets/fields";
import { captionOf, type Field } from "./fields";
import {
  asWritten,
  ClassChoice,
  Complaint,
  FileButton,
  Notes,
  Stacked,
  StackedChoice,
  StackedNumber,
} from "./parts";
import {
  download,
  filePrediction,
  followsData,
  inputFields,
  leavesBlank,
  MOST_TYPED_FIELDS,
  newRows,
  predictFor,
  sampleRow,
  sampleRows,
  sequenceColumn,
  setValue,
  typedPrediction,
  valueIn,
} from "./predicting";
import { ReadingControls, ReadingProblem } from "./Reading";
import { FileSource, isDocumentFile, type Value } from "./sources";

const MOST_GIVEN_COLUMNS = 30;
const MOST_LISTED_ANSWERS = 8;
const GAP_CODES = ["value_missing", "value_not_a_number", "unknown_class"];

const bringFile = (file: File): void => predictFor(new FileSource(file));
const rounded = (value: Value | undefined): string => (typeof value === "number" ? n(value) : (value ?? ""));

/** A winner comes by its id. */
const answerText = (value: Value | undefined): string =>
  structure.value.outputs.includes(value as string) ? cellName(value as string) : rounded(value);

function TypedField({ field }: { field: Field }) {
  const [label, value] = [captionOf(field), valueIn(field)];
  const set = (chosen: number | string) => setValue(field, chosen);
  if (!field.classes) return <StackedNumber label={label} value={Number(value)} onCommit={set} />;
  return (
    <Stacked caption={label}>
      <ClassChoice label={label} field={field} value={String(value)} onChoose={set} />
    </Stacked>
  );
}

/** Many outputs, such as the directions to steer, as bars with the largest named. */
function Profile({ names, values }: { names: string[]; values: number[] }) {
  const [least, most] = [Math.min(0, ...values), Math.max(...values)];
  return (
    <span class="stacked">
      <span>{t("predict.largest")}</span>
      <strong>
        {names[values.indexOf(most)]} ({n(most)})
      </strong>
      <svg class="profile" viewBox={`0 0 ${values.length} 1`} preserveAspectRatio="none" aria-hidden="true">
        {values.map((value, place) => {
          const height = Math.max(0.02, (value - least) / (most - least || 1));
          return (
            <rect key={place} x={place} y={1 - height} width={0.8} height={height}>
              <title>{`${names[place]}: ${n(value)}`}</title>
            </rect>
          );
        })}
      </svg>
    </span>
  );
}

function OneRow() {
  const [fields, answer] = [inputFields.value, typedPrediction.latest.value];
  const targets = answer?.value?.columns.filter(({ predicted }) => predicted) ?? [];
  const said = answer?.value?.rows.at(-1)?.slice(-targets.length);
  return (
    <Scrolls label={t("predict.one_row")}>
      <div class="one-row">
        <div class="fields">
          {fields.length <= MOST_TYPED_FIELDS ? (
            fields.map((field) => <TypedField key={field.cell} field={field} />)
          ) : (
            <StackedNumber
              label={t(data.value.test ? "predict.test_row" : "predict.training_row")}
              value={sampleRow.value + 1}
              whole
              least={1}
              most={sampleRows.value.length}
              onCommit={(number) => {
                sampleRow.value = number - 1;
              }}
            />
          )}
        </div>
        <output class="answers" aria-label={t("predict.answer")}>
          {targets.length > MOST_LISTED_ANSWERS && said?.every((value) => typeof value === "number") ? (
            <Profile names={targets.map(({ name }) => name)} values={said} />
          ) : (
            targets.map((field, place) => (
              <span key={field.name} class="stacked">
                <span>{field.name}</span>
                <strong>{answerText(said?.[place]) || "–"}</strong>
              </span>
            ))
          )}
        </output>
      </div>
      <Complaint text={answer?.problem && sayProblem(answer.problem, false)} />
    </Scrolls>
  );
}

function SequenceColumn({ source }: { source: FileSource }) {
  const looksBack = isRecurrent(structure.value) || inputFields.value.some(({ lag }) => lag);
  if (!looksBack) return null;
  const columns = source.preview.value?.columns.map(({ name }) => [name, name] as const) ?? [];
  return (
    <StackedChoice<string | null>
      label={t("role.sequence")}
      value={sequenceColumn.value}
      options={[[null, "–"], ...columns]}
      onChoose={(name) => {
        sequenceColumn.value = name;
      }}
    />
  );
}

function ManyRows({ source }: { source: FileSource }) {
  const { value: reply, problem } = filePrediction.latest.value ?? {};
  const columns = reply?.columns.map((column, place) => ({ ...column, place })) ?? [];
  // Predictions come first, so that a wide table does not push them out of sight.
  const shown = [
    ...columns.filter(({ predicted }) => predicted),
    ...columns.filter(({ predicted }) => !predicted).slice(0, MOST_GIVEN_COLUMNS),
  ];
  const aboutFile = source.preview.value?.notes ?? [];
  const leaveBlank = () => {
    leavesBlank.value = true;
  };
  return (
    <Scrolls label={t("predict.many_rows")}>
      <ReadingProblem source={source} />
      {problem && (
        <p role="alert" class="callout wrong">
          <span>{sayProblem(problem, false)}</span>
          {GAP_CODES.includes(problem.code) && (
            <button type="button" onClick={leaveBlank}>
              {t("predict.leave_blank")}
            </button>
          )}
        </p>
      )}
      {!reply && !problem && !source.problem.value && <Remark>{t("import.working")}</Remark>}
      {aboutFile.length > 0 && (
        <details open={aboutFile.length === 1}>
          <summary>{t("predict.notes", { count: aboutFile.length })}</summary>
          <Notes notes={aboutFile} />
        </details>
      )}
      <Notes notes={reply?.notes ?? []} />
      {reply && (
        <table class="numbers predictions">
          <thead>
            <tr>
              {shown.map(({ name, place }) => (
                <th key={place}>{name}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {reply.rows.map((values, row) => (
              <tr key={row}>
                {shown.map(({ predicted, place }) => (
                  <td key={place} class={predicted ? "target" : undefined}>
                    {(predicted ? answerText : asWritten)(values[place])}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      )}
      {reply && reply.row_count > reply.rows.length && (
        <Remark>{t("predict.first_rows", { shown: reply.rows.length, count: reply.row_count })}</Remark>
      )}
      <details open={!!problem && !GAP_CODES.includes(problem.code)}>
        <summary>{t("predict.reading", { name: source.file.name })}</summary>
        <ReadingControls source={source}>
          <SequenceColumn source={source} />
        </ReadingControls>
      </details>
    </Scrolls>
  );
}

function Weights() {
  const { step, part } = cursor.value;
  const steps = Math.min(step - (part ? 1 : 0), latestSummary.value?.learning_steps ?? step);
  if (!data.value.inputs.length && traits.value.rows_optional) return null;
  if (steps || !rule.value) return <p class="aside">{steps ? t("predict.after_steps", { steps }) : ""}</p>;
  return (
    <p class="callout">
      <span>{t("predict.untrained")}</span>
      <button type="button" onClick={jumpToEnd}>
        {t("predict.train")}
      </button>
    </p>
  );
}

function onDrop(event: DragEvent): void {
  const file = event.dataTransfer?.files[0];
  if (!file || isDocumentFile(file)) return;
  event.preventDefault();
  bringFile(file);
}

export function Predict() {
  if (!inputFields.value.length || !structure.value.outputs.length)
    return <Remark>{t("predict.nothing")}</Remark>;
  const source = newRows.value;
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the file button does the same
    <div class="with-actions predict" onDrop={onDrop}>
      <div class="predict-body">
        <Weights />
        {source ? <ManyRows source={source} /> : <OneRow />}
      </div>
      <div class="actions">
        <FileButton label={t("predict.choose_file")} onPick={bringFile} />
        {isRecurrent(structure.value) && (
          <Check
            label={t("predict.follows_data")}
            checked={followsData.value}
            onToggle={(isOn) => {
              followsData.value = isOn;
            }}
          />
        )}
        {source && (
          <>
            {(["xlsx", "csv"] as const).map((format) => (
              <button
                key={format}
                type="button"
                disabled={!filePrediction.latest.value?.value}
                onClick={() => reporting(() => download(format))}
              >
                {t("predict.download", { format })}
              </button>
            ))}
            <button type="button" onClick={() => predictFor(null)}>
              {t("predict.one_row")}
            </button>
          </>
        )}
      </div>
    </div>
  );
}
