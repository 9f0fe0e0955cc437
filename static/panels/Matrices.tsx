/** Each layer in Hagan's form: n = Wp + b, a = f(n). W has a row per neuron and a column per input. */

import type { ComponentChildren } from "preact";
import type { Cell } from "../api/types";
import { connect, keyOf, neuronsOf, sensorsOf, setWeight } from "../editing/network";
import { exportNumbers } from "../state/exporting";
import { earlierValues, frame, inspection } from "../state/frame";
import { setInput } from "../state/probe";
import { editNetwork, names, structure } from "../state/stage";
import { n, t } from "../text/catalogue";
import { cellName } from "../text/messages";
import { spoken } from "../text/notation";
import { Remark, Scrolls } from "../widgets/containers";
import { NumberField } from "../widgets/fields";
import { isHovered, pointingAt } from "../widgets/math";

const MOST_ROWS = 12;
const MOST_LAYERS = 8;

function Matrix({
  name,
  columns = 1,
  children,
}: {
  name: string;
  columns?: number;
  children: ComponentChildren;
}) {
  return (
    <div class="matrix">
      <b>{name}</b>
      <div style={{ gridTemplateColumns: `repeat(${columns}, auto)` }}>{children}</div>
    </div>
  );
}

function WeightField({
  source,
  target,
  index,
}: {
  source: string;
  target: string;
  index: number | undefined;
}) {
  if (index === undefined) {
    const label = t("matrices.missing", { source: cellName(source), target: cellName(target) });
    return (
      <NumberField
        label={label}
        value={null}
        placeholder="·"
        onCommit={(weight) => editNetwork((network) => connect(network, [source], [target], weight))}
      />
    );
  }
  const spot = { kind: "synapse", index } as const;
  const hasMoved = frame.value.weights[index] !== frame.value.before[index];
  return (
    <span class={isHovered(spot) || hasMoved ? "lit" : undefined} {...pointingAt(spot)}>
      <NumberField
        label={t("synapse.weight_of", { name: spoken(names.value.weight(index)) })}
        value={frame.value.weights[index]}
        onCommit={(weight) => editNetwork((network) => setWeight(network, index, weight))}
      />
    </span>
  );
}

const column = (numbers: Map<string, number>, ids: string[]) =>
  ids.map((id) => (
    <output key={id} aria-live="off">
      {numbers.has(id) ? n(numbers.get(id) ?? 0) : "?"}
    </output>
  ));

function Layer({ members, title }: { members: string[]; title: string | null }) {
  const { cells, synapses } = structure.value;
  const neurons = members.slice(0, MOST_ROWS);
  const incoming = [...synapses.entries()].filter(([, { target }]) => neurons.includes(target));
  const indices = new Map(incoming.map(([index, synapse]) => [keyOf(synapse), index]));
  const feeding = new Set(incoming.map(([, { source }]) => source));
  const sources = cells.filter((cell) => feeding.has(cell.id) && cell.kind !== "dummy");
  const dummies = cells.filter((cell) => feeding.has(cell.id) && cell.kind === "dummy");
  const shown = sources.slice(0, MOST_ROWS);
  const field = (target: string) => (source: Cell) => {
    const key = keyOf({ source: source.id, target });
    return <WeightField key={key} source={source.id} target={target} index={indices.get(key)} />;
  };
  const biasesInto = (target: string) => {
    const own = dummies.filter((dummy) => indices.has(keyOf({ source: dummy.id, target })));
    return <span key={target}>{(own.length ? own : dummies.slice(0, 1)).map(field(target))}</span>;
  };
  const [{ inputs, values, nets }, sensors] = [frame.value, sensorsOf(structure.value)];
  const isDelayed = (id: string) => incoming.some(([, { source, delayed }]) => source === id && delayed);
  const earlier = earlierValues(frame.value);
  const isDistance = cells.some((cell) => neurons.includes(cell.id) && "combines" in cell && cell.combines);
  return (
    <div class="layer">
      {title && <h2>{title}</h2>}
      <div class="equation">
        <Matrix name="W" columns={shown.length}>
          {neurons.flatMap((target) => shown.map(field(target)))}
        </Matrix>
        <Matrix name="p">
          {shown.map(({ id, ...cell }) =>
            isDelayed(id) ? (
              column(earlier, [id])
            ) : cell.kind === "sensor" && !cell.scale ? (
              <NumberField
                key={id}
                label={t("forward.input", { name: cellName(id) })}
                value={inputs[sensors.indexOf(id)]}
                onCommit={(value) => setInput(id, value)}
              />
            ) : (
              column(values, [id])
            ),
          )}
        </Matrix>
        {dummies.length > 0 && <Matrix name="b">{neurons.map(biasesInto)}</Matrix>}
      </div>
      <div class="equation">
        <Matrix name={isDistance ? "n = ‖p − W‖" : dummies.length ? "n = Wp + b" : "n = Wp"}>
          {column(nets, neurons)}
        </Matrix>
        <Matrix name="a = f(n)">{column(values, neurons)}</Matrix>
      </div>
      {Math.max(members.length, sources.length) > MOST_ROWS && (
        <Remark>
          {t("matrices.cut", { count: MOST_ROWS })}{" "}
          <button type="button" class="link" onClick={() => exportNumbers("weights")}>
            {t("matrices.save")}
          </button>
        </Remark>
      )}
    </div>
  );
}

export function Matrices() {
  const layerOf = inspection.latest.value?.value?.layers ?? {};
  const layers = [
    ...Map.groupBy(
      neuronsOf(structure.value).map(({ id }) => id),
      (id) => layerOf[id] ?? 1,
    ),
  ].sort(([one], [other]) => one - other);
  if (!layers.length) return <Remark>{t("arithmetic.no_neuron")}</Remark>;
  const { weights, before } = frame.value;
  return (
    <Scrolls label={t("matrices.name")}>
      {weights.some((weight, index) => weight !== before[index]) && (
        <Remark>{t("matrices.after_update")}</Remark>
      )}
      {layers.slice(0, MOST_LAYERS).map(([layer, members]) => (
        <Layer
          key={layer}
          members={members}
          title={layers.length > 1 ? t("matrices.layer", { layer }) : null}
        />
      ))}
    </Scrolls>
  );
}
