import { useMemo } from "preact/hooks";
import type { Point } from "../api/types";
import { epochAt, jumpTo } from "../state/player";
import { currentRecall } from "../state/recall";
import { latestSummary, stepsBefore } from "../state/run";
import { data, traits } from "../state/stage";
import { cursor, doc } from "../state/work";
import { t } from "../text/catalogue";
import { EnergyCurve } from "./Energy";
import { Axes, framedPlane, type Plane, Plot, type Size } from "./Plot";

const MOST_DOTS = 40;
const BUCKETS = 400;

/** Each epoch's error or, for a long run, the least and the greatest of each stretch of epochs. */
function thinned(errors: number[]): Point[] {
  const stretch = Math.ceil(errors.length / BUCKETS);
  const points: Point[] = [];
  for (let start = 0; start < errors.length; start += stretch) {
    let [least, most] = [start, start];
    for (let epoch = start; epoch < Math.min(start + stretch, errors.length); epoch++) {
      if ((errors[epoch] as number) < (errors[least] as number)) least = epoch;
      if ((errors[epoch] as number) > (errors[most] as number)) most = epoch;
    }
    for (const epoch of new Set([Math.min(least, most), Math.max(least, most)]))
      points.push({ x: epoch + 1, y: errors[epoch] as number });
  }
  return points;
}

interface ChartProps {
  errors: number[];
  /** The test rows' error after some of the epochs. */
  tests?: Point[];
  /** What each error is divided by. */
  rows?: number;
  label: string;
  /** The epoch to mark, from 1. Later ones are drawn faintly. */
  current?: number;
  onPick?: (epoch: number) => void;
}

export function EpochChart({ errors, tests = [], rows = 1, label, current, onPick }: ChartProps) {
  const points = useMemo(() => thinned(errors).map(({ x, y }) => ({ x, y: y / rows })), [errors, rows]);
  const dot = (plane: Plane, point: Point, className: string, radius: number) => {
    const { x, y } = plane.at(point);
    return <circle key={point.x} class={className} cx={x} cy={y} r={radius} />;
  };
  function draw(size: Size) {
    const most = Math.max(...[...points, ...tests].map((point) => point.y), 0) || 1;
    const plane = framedPlane(
      [1, Math.max(2, errors.length)],
      [0, Math.min(most * 1.05, Number.MAX_VALUE)],
      size,
    );
    const reached = points.filter((point) => point.x <= (current ?? Infinity));
    const error = errors[(current ?? 0) - 1];
    const pick = (event: MouseEvent) =>
      onPick?.(Math.max(1, Math.min(errors.length, Math.round(plane.under(event).x))));
    return (
      <>
        <Axes plane={plane} em={size.em} counts />
        <path class="curve later" d={plane.path(points)} />
        <path class="curve" d={plane.path(reached)} />
        {tests.length > 0 && (
          <>
            <path class="curve test later" d={plane.path(tests)} />
            <path
              class="curve test"
              d={plane.path(tests.filter((point) => point.x <= (current ?? Infinity)))}
            />
          </>
        )}
        {errors.length <= MOST_DOTS &&
          points.map((point) =>
            dot(plane, point, reached.includes(point) ? "dot" : "dot later", size.em / 4.5),
          )}
        {current && error !== undefined
          ? dot(plane, { x: current, y: error / rows }, "dot current", size.em / 2.6)
          : null}
        {/* biome-ignore lint/a11y/noStaticElementInteractions: the timeline does the same by keyboard */}
        {onPick && <rect class="catcher" width={size.width} height={size.height} onClick={pick} />}
      </>
    );
  }
  return <Plot label={label}>{draw}</Plot>;
}

/** Beside a test set, each error is divided by its set's `rows`, so that the two can be compared. */
export function curvesOf(run: typeof latestSummary.value) {
  const { rows = 1, test_rows = 0 } = run?.stages.at(-1) ?? {};
  const tests = (test_rows ? (run?.test_errors ?? []) : []).flatMap(({ epoch, error }) =>
    error === null ? [] : [{ x: epoch, y: error / test_rows }],
  );
  return { errors: run?.errors ?? [], tests, rows: test_rows ? rows : 1, hasTest: test_rows > 0 };
}

export function ErrorCurve() {
  const run = latestSummary.value;
  const { step, record } = cursor.value;
  const { measure, pictures } = traits.value;
  if (pictures?.includes("energy") && (currentRecall.value || !measure || !data.value.inputs.length))
    return <EnergyCurve />;
  if (!doc.value.rule || !measure) return null;
  const title =
    measure === "error" ? t("curve.title") : t("curve.of_measure", { measure: t(`measure.${measure}`) });
  const current =
    record && record.probe === undefined ? record.epoch + 1 : step && run ? epochAt(run, step - 1) + 1 : 0;
  const { errors, tests, rows, hasTest } = curvesOf(run);
  return (
    <section class="error-curve" aria-label={title}>
      <div class="caption">
        <h2>
          {hasTest ? t(measure === "error" ? "curve.title_per_row" : "curve.per_row", { title }) : title}
        </h2>
        {hasTest && (
          <ul class="legend">
            <li class="line">{t("results.training")}</li>
            <li class="line test">{t("results.test")}</li>
          </ul>
        )}
      </div>
      <EpochChart
        errors={errors}
        tests={tests}
        rows={rows}
        label={t("curve.about", { count: errors.length })}
        current={current}
        onPick={(epoch) => run && jumpTo(stepsBefore(run, epoch))}
      />
    </section>
  );
}
