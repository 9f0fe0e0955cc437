/** Some rows and columns of the data, to edit. */

import type { Data, Stage } from "../api/types";
import { type RowSet, removeRow, sequenceStarts, setSequenceStart, setValues } from "../editing/data";
import { frame, problem } from "../state/frame";
import { jumpTo, jumpToProbe } from "../state/player";
import { probeRow, setInputs } from "../state/probe";
import { currentRecall } from "../state/recall";
import { names, structure, traits } from "../state/stage";
import { n, t } from "../text/catalogue";
import { type Sign, spoken } from "../text/notation";
import { NumberField } from "../widgets/fields";
import { IconButton } from "../widgets/icons";
import { Name } from "../widgets/math";
import { captionOf, classIn, type Field, type Scale } from "./fields";
import { ClassChoice } from "./parts";

/** Up, Down and Enter keep to the column, as in a spreadsheet. */
function moveInColumn(event: KeyboardEvent): void {
  const cell = (event.target as Element).closest("input:not([aria-invalid])")?.closest("td");
  const row = cell?.closest("tr");
  const next = {
    ArrowUp: row?.previousElementSibling,
    ArrowDown: row?.nextElementSibling,
    Enter: row?.nextElementSibling,
  }[event.key];
  if (!cell || !next) return;
  event.preventDefault();
  next.children[cell.cellIndex]?.querySelector("input")?.focus();
}

const scaleText = (scale: Scale): string =>
  scale.kind === "range"
    ? `${n(scale.least)}…${n(scale.most)} → ${n(scale.low ?? 0)}…${n(scale.high ?? 1)}`
    : `μ ${n(scale.mean)} · σ ${n(scale.deviation)}`;

/** A column from a table goes by its name, and any other by its symbol. */
function signOf(field: Field): Sign {
  const { side, cell, classes } = field;
  const isFromTable = structure.value.cells.some(
    (each) => each.id === cell && "column" in each && each.column,
  );
  if (classes || !cell) return { base: captionOf(field), upright: true };
  return side === "inputs" || isFromTable
    ? names.value.cell(cell)
    : names.value.quantity({ name: "target", cell });
}

interface Props {
  data: Data;
  set: RowSet;
  rows: number[];
  fields: Field[];
  hasSequences: boolean;
  onEdit: (change: (stage: Stage) => Data) => void;
}

export function DataRows({ data, set: shownSet, rows, fields, hasSequences, onEdit }: Props) {
  const areTestRows = shownSet === "test";
  const columns = fields.map((field, place) => ({
    field,
    key: `${field.side} ${field.place}`,
    sign: signOf(field),
    edge: field.side === fields[place - 1]?.side ? undefined : "opens",
  }));
  const starts = new Set(hasSequences ? [0, ...sequenceStarts(data)] : []);
  const [now, faulty] =
    shownSet === "training"
      ? [frame.value.row, problem.value?.rows]
      : [areTestRows ? -1 : currentRecall.value?.probe];
  const run = (row: number) => {
    if (shownSet === "probes") jumpToProbe(row);
    else if (areTestRows) setInputs(data.inputs[row] ?? []);
    else if (traits.value.settles) jumpTo(row + 1);
    else probeRow(row);
  };

  function cellOf({ field, sign }: (typeof columns)[number], row: number) {
    const [label, values] = [t("data.value", { name: spoken(sign), row: row + 1 }), data[field.side][row]];
    const set = (changes = new Map<number, number>()) =>
      onEdit((stage) => setValues(stage, field.side, row, changes));
    return field.classes ? (
      <ClassChoice
        label={label}
        field={field}
        value={classIn(field, values)}
        onChoose={(name) => set(field.classes?.get(name))}
      />
    ) : (
      <NumberField
        label={label}
        value={values?.[field.place]}
        onCommit={(value) => set(new Map([[field.place, value]]))}
      />
    );
  }

  return (
    <table class={`numbers editable ${areTestRows ? "held-out" : ""}`} onKeyDown={moveInColumn}>
      <thead class={columns.some(({ field }) => field.scale) ? "with-scales" : undefined}>
        <tr>
          <th>#</th>
          {hasSequences && <th class="aside">{t("data.starts")}</th>}
          {columns.map(({ field, key, sign, edge }) => (
            <th key={key} class={edge}>
              <Name sign={sign} />
              {field.scale && <span class="scale">{scaleText(field.scale)}</span>}
            </th>
          ))}
          <th>
            <span class="unseen">{t("edit.delete")}</span>
          </th>
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr
            key={row}
            class={`${faulty?.includes(row) ? "faulty" : row === now ? "now" : ""} ${row && starts.has(row) ? "begins" : ""}`.trim()}
            aria-current={row === now}
          >
            <td>
              <button
                type="button"
                class="link"
                aria-label={t(areTestRows ? "data.run_test_row" : "data.run_row", { row: String(row + 1) })}
                title={t(areTestRows ? "data.run_test_row" : "data.run_row", { row: String(row + 1) })}
                onClick={() => run(row)}
              >
                {areTestRows ? t("data.test_number", { row: String(row + 1) }) : row + 1}
              </button>
            </td>
            {hasSequences && (
              <td>
                <input
                  type="checkbox"
                  aria-label={t("data.starts_at", { row: row + 1 })}
                  checked={starts.has(row)}
                  disabled={!row}
                  onChange={() => onEdit((stage) => setSequenceStart(stage.data, row, !starts.has(row)))}
                />
              </td>
            )}
            {columns.map((column) => (
              <td key={column.key} class={column.edge}>
                {cellOf(column, row)}
              </td>
            ))}
            <td>
              <IconButton
                icon="close"
                label={t("data.remove_row", { row: row + 1 })}
                onClick={() => onEdit((stage) => removeRow(stage.data, row))}
              />
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
