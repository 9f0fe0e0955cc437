import NOTATIONS from "../../app/neurode/explain/notations.json";
import SYMBOLS from "../../app/neurode/explain/symbols.json";
import type { Cell, Network, Quantity, Rule } from "../api/types";

/** A name as it is printed: x₁ is base "x" with subscript "1". */
export interface Sign {
  base: string;
  sub?: string;
  /** The row of a sequence, in brackets after it. */
  time?: number;
  /** A word or a label, which is not set in italics. */
  upright?: boolean;
}

export { NOTATIONS };
export type Notation = keyof typeof NOTATIONS;

const LONGEST_SUBSCRIPT = 6;

export const spoken = (sign: Sign): string => sign.base + (sign.sub ?? "");
const isGeneric = (cell: Cell) =>
  ({ sensor: /^x\d+$/, dummy: /^x0/, neuron: /^[yh][\d_]*$/ })[cell.kind].test(cell.id);

function written(name: string): Sign {
  const [, base, sub] = /^(\p{L})_?(\d[\d_]*)?$/u.exec(name) ?? [];
  return base ? { base, sub: sub?.replaceAll("_", ",") } : { base: name, upright: true };
}

/** What one textbook calls each cell, weight and quantity of a network. */
export class Names {
  private readonly cells = new Map<string, Sign>();
  /** A label that is too long for a subscript gives way to the cell's usual name there. */
  private readonly brief = new Map<string, string>();
  /** The number by which a cell appears in subscripts. */
  private readonly numbers = new Map<string, string>();
  private readonly kinds: Map<string, Cell["kind"]>;
  private readonly neuronCount: number;
  private readonly isLayered: boolean;

  constructor(
    private readonly network: Network,
    private readonly notation: Notation,
    private readonly rule: Rule["kind"] | undefined,
  ) {
    this.kinds = new Map(network.cells.map((cell) => [cell.id, cell.kind]));
    this.isLayered = network.synapses.some((synapse) => this.kinds.get(synapse.source) === "neuron");
    const outputs = new Map(network.outputs.map((id, place) => [id, place + 1]));
    const sensors = network.cells.filter((cell) => cell.kind === "sensor");
    const counts = { sensor: 0, neuron: 0, dummy: 0, hidden: 0 };
    const letters = NOTATIONS[notation];
    const renumbers = notation === "lectureB" || notation === "hagan" || !sensors.every(isGeneric);
    for (const cell of network.cells) {
      const place = ++counts[cell.kind];
      let sign: Sign = { base: letters.input, sub: "0" };
      if (cell.kind === "sensor") sign.sub = renumbers ? String(place) : cell.id.slice(1);
      else if (cell.kind === "neuron") {
        const column = outputs.get(cell.id);
        if (notation === "lectureB") sign.sub = String(sensors.length + place);
        else if (column) sign = { base: letters.output, sub: outputs.size > 1 ? String(column) : undefined };
        else sign = { base: "h", sub: String(++counts.hidden) };
        if (notation === "lectureB" && column) sign.base = letters.output;
      }
      const keepsId = !isGeneric(cell) && !(renumbers && /^x\d+$/.test(cell.id));
      if (keepsId && cell.kind === "neuron" && /^x\d+$/.test(cell.id)) sign = written(cell.id);
      this.numbers.set(cell.id, sign.sub ?? "1");
      // A class called 7 would read as a number in a formula.
      const label = /^[-−]?\d+$/.test(cell.label ?? "")
        ? { ...sign, sub: cell.label ?? "" }
        : cell.label && written(cell.label);
      this.cells.set(cell.id, label || (keepsId ? written(cell.id) : sign));
      const shown = spoken(this.cell(cell.id));
      this.brief.set(cell.id, shown.length > LONGEST_SUBSCRIPT * (cell.label ? 1 : 2) ? spoken(sign) : shown);
    }
    this.neuronCount = counts.neuron;
  }

  cell(id: string): Sign {
    return this.cells.get(id) ?? written(id);
  }

  /** The subscript that says which neuron a net input, a target or a threshold belongs to. */
  private owner(id: string): string | undefined {
    const isOnlyOutput = this.notation !== "lectureB" && String(this.network.outputs) === id;
    if (this.neuronCount === 1 || isOnlyOutput) return undefined;
    return this.isLayered && this.notation !== "lectureB" ? this.brief.get(id) : this.numbers.get(id);
  }

  weight(index: number): Sign {
    const synapse = this.network.synapses[index];
    if (!synapse) return { base: "w" };
    const { source, target } = synapse;
    const [from, to] = [this.numbers.get(source) ?? "", this.owner(target)];
    if (this.notation === "hagan" && this.kinds.get(source) === "dummy") return { base: "b", sub: to };
    // ART has bottom-up and top-down weights.
    const base = ["art1", "art2"].includes(this.rule ?? "")
      ? this.network.outputs.includes(target)
        ? "b"
        : "t"
      : "w";
    const [one, other] = [this.cell(source), this.cell(target)];
    // Among units of one letter, the numbers say enough.
    if (this.isLayered && one.base === "s" && other.base === "s")
      return { base, sub: `${one.sub},${other.sub}` };
    if (this.isLayered && this.notation !== "lectureB") {
      return { base, sub: `${this.brief.get(source)},${this.brief.get(target)}` };
    }
    if (this.notation === "hagan") return { base, sub: `${to ?? 1},${from}` };
    if (!to) return { base, sub: from };
    const pair = this.notation === "lectureA" ? [to, from] : [from, to];
    return { base, sub: pair.join(from.length + to.length > 2 ? "," : "") };
  }

  quantity(quantity: Quantity): Sign {
    return { ...this.timeless(quantity), time: quantity.time };
  }

  private timeless({ name, cell, synapse }: Quantity): Sign {
    const letters = NOTATIONS[this.notation];
    const sub = cell === undefined ? undefined : this.owner(cell);
    const weight = synapse === undefined ? { base: "w", sub: "i" } : this.weight(synapse);
    switch (name) {
      case "weight":
        return weight;
      case "change":
        return { ...weight, base: `Δ${weight.base}` };
      case "state":
        return cell === undefined ? { base: "s", sub: "i" } : this.cell(cell);
      case "other_state":
        return { base: "s", sub: "j" };
      case "value":
      case "earlier":
        return this.cell(cell ?? "");
      case "input":
        return { base: letters.input, sub: "i" };
      case "first_rate":
        return { base: letters.rate, sub: "0" };
      case "net":
        return { base: letters.net, sub, upright: letters.net.length > 1 };
      case "target":
        return { base: this.notation === "lectureA" && this.rule === "perceptron" ? "y" : "t", sub };
      case "theta":
        return { base: "θ", sub, upright: true };
      case "output":
      case "rate":
        return { base: letters[name] };
      default: {
        const base = (SYMBOLS as Record<string, string>)[name] ?? name;
        const owner = synapse === undefined ? sub : weight.sub;
        return { base, sub: owner, upright: /^[a-z]{3,}$|^[‖⟨]/.test(base) };
      }
    }
  }
}
