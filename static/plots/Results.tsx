/** How well the network does: a confusion matrix for classes, predicted against actual for numbers. */

import { computed, effect, signal } from "@preact/signals";
import type { Schemas } from "../api/types";
import { isUnfinished } from "../state/frame";
import { language } from "../state/preferences";
import { scores } from "../state/scores";
import { structure } from "../state/stage";
import { opening } from "../state/work";
import { n, t } from "../text/catalogue";
import { cellName, sayProblem } from "../text/messages";
import { Remark, Scrolls } from "../widgets/containers";
import { Choice, Segments } from "../widgets/fields";
import { Axes, Clipped, framedPlane, Plot, type Size, spanning } from "./Plot";

type Answer = Schemas["Score"]["answers"][number];
type Part = "training" | "test";

const MOST_CLASSES = 30;
const MOST_UNPOOLED = 5;
const MOST_LINES_OF_TEXT = 6;

const wantedPart = signal<Part>("test");
const wantedAnswer = signal(0);
const alongRows = signal(false);
effect(() => {
  if (opening.value) [wantedPart.value, wantedAnswer.value] = ["test", 0];
});

/** Many outputs that are numbers, such as the directions to steer, come first as one. */
function withPooled(score: Schemas["Score"]): Schemas["Score"] {
  const parts = score.answers.filter((answer) => "rmse" in answer);
  if (parts.length <= MOST_UNPOOLED || parts.length < score.answers.length) return score;
  const all = (key: "actual" | "predicted") => parts.flatMap((part) => part[key]);
  const [actual, rmse] = [
    all("actual"),
    Math.hypot(...parts.map((part) => part.rmse)) / Math.sqrt(parts.length),
  ];
  const pooled = {
    name: t("results.all_outputs"),
    rmse,
    r_squared: null,
    rows: [...actual.keys()],
    actual,
    predicted: all("predicted"),
  };
  return { ...score, answers: [pooled, ...parts] };
}

const reply = computed(() => {
  const found = scores.latest.value?.value;
  return found && { training: withPooled(found.training), test: found.test && withPooled(found.test) };
});
const answerPlace = computed(() =>
  Math.min(wantedAnswer.value, (reply.value?.training.answers.length ?? 1) - 1),
);

/** The server calls an output by its id, unless it has a column. */
const named = (name: string) => (structure.value.outputs.includes(name) ? cellName(name) : name);

const percent = (share: number) =>
  new Intl.NumberFormat(language.value, { style: "percent", maximumFractionDigits: 1 }).format(share);

function scoreOf(answer: Answer | undefined): string {
  if (!answer) return "";
  return "accuracy" in answer
    ? t("results.accuracy", { share: percent(answer.accuracy) })
    : `RMSE ${n(answer.rmse < 1 ? answer.rmse : Number(answer.rmse.toPrecision(4)))}`;
}

export function ScoreLines() {
  const found = reply.value;
  return (
    <dl class="scores">
      {(["training", "test"] as const).map(
        (part) =>
          found?.[part] && (
            <div key={part}>
              <dt>{t(`results.${part}_rows`, { count: found[part].rows })}</dt>
              <dd>{scoreOf(found[part].answers[answerPlace.value])}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

function Confusion({ classes, confusion }: Schemas["ClassScore"]) {
  if (classes.length > MOST_CLASSES)
    return <Remark>{t("results.too_many_classes", { count: MOST_CLASSES })}</Remark>;
  return (
    <Scrolls label={t("results.confusion")}>
      <table class={`numbers confusion ${classes.length > MOST_LINES_OF_TEXT ? "dense" : ""}`}>
        <caption>{t("results.confusion_about")}</caption>
        <thead>
          <tr>
            <td />
            {classes.map((name) => (
              <th key={name} scope="col" title={named(name)}>
                {named(name)}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {confusion.map((counts, actual) => {
            const total = counts.reduce((sum, count) => sum + count, 0);
            return (
              <tr key={actual}>
                <th scope="row">{named(classes[actual] ?? "")}</th>
                {counts.map((count, predicted) => (
                  <td
                    key={predicted}
                    class={count ? (predicted === actual ? "hit" : "miss") : "none"}
                    style={{ "--share": count / (total || 1) }}
                  >
                    {count}
                  </td>
                ))}
              </tr>
            );
          })}
        </tbody>
      </table>
    </Scrolls>
  );
}

function Fit({ rows, actual, predicted, size }: Schemas["NumberScore"] & { size: Size }) {
  const values = spanning(actual, 0.15);
  const words = (key: "actual" | "predicted") => ({ base: t(`results.${key}`), upright: true });
  if (alongRows.value) {
    const plane = framedPlane([1, Math.max(2, (rows.at(-1) ?? 0) + 1)], values, size);
    const line = (heights: number[]) =>
      plane.path(heights.map((y, place) => ({ x: (rows[place] ?? 0) + 1, y })));
    return (
      <>
        <Axes plane={plane} em={size.em} counts />
        <Clipped plane={plane}>
          <path class="curve later" d={line(actual)} />
          <path class="curve test" d={line(predicted)} />
        </Clipped>
      </>
    );
  }
  const plane = framedPlane(values, values, size);
  const dots = actual.map((x, place) => `${plane.path([{ x, y: predicted[place] ?? 0 }])}h0`).join("");
  return (
    <>
      <Axes plane={plane} em={size.em} names={[words("actual"), words("predicted")]} framed />
      <Clipped plane={plane}>
        <path class="guide" d={plane.path(values.map((value) => ({ x: value, y: value })))} />
        <path class="scatter" d={dots} />
      </Clipped>
    </>
  );
}

export function Results() {
  const [fault, found] = [scores.latest.value?.problem, reply.value];
  if (fault) return <Remark>{isUnfinished(fault) ? t("results.needs_data") : sayProblem(fault)}</Remark>;
  if (!found) return null;
  const part = found.test ? wantedPart.value : "training";
  const answers = found[part]?.answers ?? [];
  const answer = answers[answerPlace.value];
  const set =
    <Value,>(chosen: { value: Value }) =>
    (value: Value) => {
      chosen.value = value;
    };
  return (
    <>
      <ScoreLines />
      {answer && "confusion" in answer && <Confusion {...answer} />}
      {answer && "rmse" in answer && (
        <Plot label={t("results.fit")}>{(size) => <Fit {...answer} size={size} />}</Plot>
      )}
      <div class="caption">
        <b class="only-in-photograph">
          {[
            t(`results.${part}_rows`, { count: found[part]?.rows ?? 0 }),
            answers.length > 1 && named(answer?.name ?? ""),
          ]
            .filter(Boolean)
            .join(" · ")}
        </b>
        {found.test && (
          <Segments
            label={t("results.which_rows")}
            value={part}
            options={(["training", "test"] as const).map((each) => [each, t(`results.${each}`)] as const)}
            onChoose={set(wantedPart)}
          />
        )}
        {answers.length > 1 && (
          <Choice
            label={t("results.which_answer")}
            value={answerPlace.value}
            options={answers.map(({ name }, place) => [place, named(name)] as const)}
            onChoose={set(wantedAnswer)}
          />
        )}
        {answer && "rmse" in answer && (
          <Segments
            label={t("results.fit")}
            value={alongRows.value}
            options={[
              [false, t("results.against_actual")],
              [true, t("results.along_rows")],
            ]}
            onChoose={set(alongRows)}
          />
        )}
      </div>
      {answer && "rmse" in answer && alongRows.value && <p class="verdict">{t("results.lines")}</p>}
    </>
  );
}
