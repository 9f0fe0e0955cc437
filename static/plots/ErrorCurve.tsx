import { useMemo } from "preact/hooks";
import type { Point } from "../api/types";
import { jumpTo } from "../state/player";
import { stepsBefore, training } from "../state/run";
import { cursor, doc } from "../state/work";
import { t } from "../text/catalogue";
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
  label: string;
  /** The epoch to mark, from 1. Later ones are drawn faintly. */
  current?: number;
  onPick?: (epoch: number) => void;
}

export function EpochChart({ errors, label, current, onPick }: ChartProps) {
  const points = useMemo(() => thinned(errors), [errors]);
  const dot = (plane: Plane, point: Point, className: string, radius: number) => {
    const { x, y } = plane.at(point);
    return <circle key={point.x} class={className} cx={x} cy={y} r={radius} />;
  };
  function draw(size: Size) {
    const most = Math.max(...points.map((point) => point.y), 0) || 1;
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
        {errors.length <= MOST_DOTS &&
          points.map((point) =>
            dot(plane, point, reached.includes(point) ? "dot" : "dot later", size.em / 4.5),
          )}
        {current && error !== undefined
          ? dot(plane, { x: current, y: error }, "dot current", size.em / 2.6)
          : null}
        {/* biome-ignore lint/a11y/noStaticElementInteractions: the timeline does the same by keyboard */}
        {onPick && <rect class="catcher" width={size.width} height={size.height} onClick={pick} />}
      </>
    );
  }
  return <Plot label={label}>{draw}</Plot>;
}

export function ErrorCurve() {
  const run = training.latest.value?.value;
  const { step, record } = cursor.value;
  if (!doc.value.rule) return null;
  const stage = run?.stages.findLast((start) => start.step <= step);
  const current = record ? record.epoch + 1 : step && stage ? stage.epoch + Number(stage.position > 0) : 0;
  const errors = run?.errors ?? [];
  return (
    <section class="error-curve" aria-label={t("curve.title")}>
      <h2>{t("curve.title")}</h2>
      <EpochChart
        errors={errors}
        label={t("curve.about", { count: errors.length })}
        current={current}
        onPick={(epoch) => run && jumpTo(stepsBefore(run, epoch))}
      />
    </section>
  );
}
