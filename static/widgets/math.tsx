/** Expression trees as MathML. */

import type { ComponentChildren, JSX } from "preact";
import type { Expression, Formula, Operation, Quantity } from "../api/types";
import { isStepped } from "../editing/activations";
import { numberStyle } from "../state/preferences";
import { hovered, type Target } from "../state/selection";
import { names } from "../state/stage";
import { lookUp, t } from "../text/catalogue";
import { isOperation } from "../text/expressions";
import type { Sign } from "../text/notation";
import { isRounded, rounded, writeNumber } from "../text/numbers";

const INFIXES: Partial<Record<Operation["op"], string>> = {
  add: "+",
  subtract: "−",
  multiply: "·",
  divide: "/",
  "<": "<",
  "<=": "≤",
  "=": "=",
  "!=": "≠",
  ">=": "≥",
  ">": ">",
};
const MOST_DECIMALS = 12;
const MOST_UNBROKEN_NUMBERS = 4;

const numberIn = (tree: Expression) =>
  typeof tree === "number" ? tree : isOperation(tree) ? undefined : tree.value;

/** It would run into a letter beside it. */
const isWord = (tree: Expression) => typeof tree === "object" && "name" in tree && tree.name === "net";

function numbersIn(tree: Expression, found: number[] = []): number[] {
  if (isOperation(tree)) for (const arg of tree.args) numbersIn(arg, found);
  else found.push(numberIn(tree) ?? 0);
  return found;
}

const holdsLongSum = (tree: Expression): tree is Operation => numbersIn(tree).length > MOST_UNBROKEN_NUMBERS;

// A step can have thousands of these small pieces, and a component costs several times what a call does.
function lettered({ time, ...sign }: Sign): JSX.Element {
  if (time) return <mrow>{[lettered(sign), fenced(<mn>{time}</mn>)]}</mrow>;
  const { base, sub, upright } = sign;
  const letters = <mi class={upright ? "upright" : undefined}>{base}</mi>;
  return sub ? (
    <msub>
      {letters}
      {sub === "i" || sub === "j" ? <mi>{sub}</mi> : <mn>{sub}</mn>}
    </msub>
  ) : (
    letters
  );
}

/** A name in running text or a table's head. */
export function Name({ sign }: { sign: Sign }) {
  return (
    <span class="name">
      {sign.upright ? sign.base : <i>{sign.base}</i>}
      {sign.sub && <sub>{sign.sub}</sub>}
    </span>
  );
}

function targetOf(tree: Expression): Target | undefined {
  if (typeof tree === "number") return undefined;
  // A product such as w·x stands for its synapse.
  if (isOperation(tree))
    return tree.op === "multiply"
      ? tree.args.map(targetOf).find((target) => target?.kind === "synapse")
      : undefined;
  if (tree.synapse !== undefined) return { kind: "synapse", index: tree.synapse };
  return tree.cell !== undefined && ["value", "state", "other_state"].includes(tree.name)
    ? { kind: "cell", id: tree.cell }
    : undefined;
}

export function isHovered(target: Target): boolean {
  const other = hovered.value;
  return (
    !!other &&
    ("id" in target
      ? "id" in other && other.id === target.id
      : "index" in other && other.index === target.index)
  );
}

export const pointingAt = (target: Target) => ({
  onPointerEnter: () => {
    hovered.value = target;
  },
  onPointerLeave: () => {
    hovered.value = null;
  },
});

/** Lights up with its arrow or cell on the canvas, and lights them up in turn. */
function Linked({ target, children }: { target: Target; children: ComponentChildren }) {
  return (
    <mrow class={isHovered(target) ? "term lit" : "term"} {...pointingAt(target)}>
      {children}
    </mrow>
  );
}

const linked = (target: Target | undefined, set: JSX.Element) =>
  target ? <Linked target={target}>{set}</Linked> : set;

const fenced = (inside: ComponentChildren) => (
  <mrow>
    <mtext>(</mtext>
    {inside}
    <mtext>)</mtext>
  </mrow>
);

/** Its spacing is stated, because an operator that starts a piece of a line would get none. */
function infix(sign: string | undefined, isTight = false): JSX.Element {
  const space = isTight ? "0.04em" : "0.22em";
  return (
    <mo lspace={space} rspace={space}>
      {sign}
    </mo>
  );
}

/** Part of a line, within which it does not break. */
type Piece = JSX.Element[];

const text = (content: string) => <mtext>{content}</mtext>;
const minus = () => <mo>−</mo>;
const around = (before: Piece, pieces: Piece[], after: Piece = []): Piece[] =>
  pieces.map((piece, place) => [
    ...(place ? [] : before),
    ...piece,
    ...(place < pieces.length - 1 ? [] : after),
  ]);

class Typesetter {
  constructor(private readonly decimals: number) {}

  number(value: number, className?: string): JSX.Element {
    return <mn class={className}>{writeNumber(value, { ...numberStyle.value, decimals: this.decimals })}</mn>;
  }

  /** `guarded` puts a negative number in brackets, as after an operator. */
  set(tree: Expression, guarded = false, isLinked = true): JSX.Element {
    const target = isLinked ? targetOf(tree) : undefined;
    const value = numberIn(tree);
    let set: JSX.Element;
    if (value !== undefined) set = guarded && value < 0 ? fenced(this.number(value)) : this.number(value);
    else if (isOperation(tree)) set = this.operation(tree, guarded, isLinked && !target);
    else set = lettered(names.value.quantity(tree as Quantity));
    return linked(target, set);
  }

  /** An operand, after its operator. */
  private operand({ op, args }: Operation, place: number, guarded = false, isLinked = true): Piece {
    const set = this.set(args[place] ?? 0, place > 0 ? /^[a-z]/.test(op) : guarded, isLinked);
    if (!place) return [set];
    const isSymbolic = op === "multiply" && args.every((arg) => numberIn(arg) === undefined && !isWord(arg));
    return [infix(isSymbolic ? "\u2062" : INFIXES[op], op === "multiply"), set];
  }

  /** The pieces between which a line may break: the terms of a long sum, wherever in it that stands. */
  breakable(tree: Expression): Piece[] {
    if (!holdsLongSum(tree)) return [[this.set(tree)]];
    const [open, close, inner] = [text("("), text(")"), tree.args[0] ?? 0];
    if (tree.op === "brackets") return around([open], this.breakable(inner), [close]);
    if (tree.op === "root") return around([text("√"), open], this.breakable(inner), [close]);
    if (tree.op === "negate") return around([minus()], this.breakable(inner));
    if (tree.op === "argmin" || tree.op === "argmax") {
      const listed = tree.args.map((arg, place) =>
        place < tree.args.length - 1 ? [this.set(arg), this.separator] : [this.set(arg)],
      );
      return around([text(tree.op), open], listed, [close]);
    }
    if (!INFIXES[tree.op]) return [[this.set(tree)]];
    return tree.args.flatMap((arg, place) =>
      holdsLongSum(arg)
        ? around(place ? [infix(INFIXES[tree.op], tree.op === "multiply")] : [], this.breakable(arg))
        : [this.operand(tree, place)],
    );
  }

  private get separator(): JSX.Element {
    return <mo>{numberStyle.value.mark === "," ? ";" : ","}</mo>;
  }

  private operation(tree: Operation, guarded: boolean, isLinked: boolean): JSX.Element {
    const { op, args } = tree;
    const first = (guards: boolean) => this.set(args[0] ?? 0, guards, isLinked);
    if (INFIXES[op])
      return <mrow>{args.flatMap((_, place) => this.operand(tree, place, guarded, isLinked))}</mrow>;
    if (op === "brackets") return fenced(first(false));
    if (op === "square") return <msup>{[first(true), this.number(2)]}</msup>;
    if (op === "power") return <msup>{[first(true), this.set(args[1] ?? 0)]}</msup>;
    if (op === "root") return <msqrt>{first(false)}</msqrt>;
    if (op === "exp") return <msup>{[lettered({ base: "e" }), first(false)]}</msup>;
    if (op === "negate" || op === "sum_over") {
      return (
        <mrow>
          {op === "negate" ? minus() : <mi class="upright sigma">Σ</mi>}
          {first(true)}
        </mrow>
      );
    }
    const isList = ["max", "min", "argmin", "argmax"].includes(op);
    return (
      <mrow>
        {lettered(
          ["activation", "threshold", "band", "denoise"].includes(op)
            ? { base: "f" }
            : { base: op, upright: true },
        )}
        {fenced(
          isList ? args.flatMap((arg, place) => [place > 0 && this.separator, this.set(arg)]) : first(false),
        )}
      </mrow>
    );
  }
}

/** Enough decimals to keep apart the numbers that a comparison tells apart. */
function decimalsFor(condition: Operation | undefined): number {
  const compared = [...new Set((condition ? numbersIn(condition) : []).map(Math.abs))];
  let { decimals } = numberStyle.value;
  while (
    decimals < MOST_DECIMALS &&
    new Set(compared.map((value) => rounded(value, decimals))).size < compared.length
  )
    decimals++;
  return decimals;
}

/** "o = t" says more than "1 = 1". */
const inSymbols = (condition: Operation): Operation => ({
  ...condition,
  args: condition.args.map((arg) => ({ ...(arg as Quantity), value: undefined })),
});

/** Browsers do not break a formula across lines, so a long sum is a row of small ones. */
export function FormulaView({ formula }: { formula: Formula }) {
  const { result, expression, condition, assigns } = formula;
  const decimals = decimalsFor(condition);
  const setter = new Typesetter(decimals);
  const isBare = result.value !== undefined && !isOperation(expression);
  const [first, ...others] =
    result.value === undefined ? [[setter.set(expression)]] : setter.breakable(expression);
  const isExact = isOperation(expression) && (isStepped(expression.op) || expression.op.startsWith("arg"));
  const isApproximate =
    !isExact && [...numbersIn(expression), result.value ?? 0].some((value) => isRounded(value, decimals));
  const outcome = result.value !== undefined && setter.number(result.value, "result");
  return (
    <span class="formula">
      <math>
        {linked(targetOf(result), lettered(names.value.quantity(result)))}
        {infix(assigns ? "←" : "=")}
        {isBare ? outcome : first}
      </math>
      {others.map((piece, index) => (
        <math key={index}>{piece}</math>
      ))}
      {outcome && !isBare && (
        <math>
          {infix(isApproximate ? "≈" : "=")}
          {outcome}
        </math>
      )}
      {condition && (
        <span>
          , {lookUp(formula.concludes ? "math.and" : outcome ? "math.since" : "math.if")}{" "}
          <math>
            {setter.set(
              condition.op === "=" && condition.args.every((arg) => !isOperation(arg))
                ? inSymbols(condition)
                : condition,
            )}
          </math>
        </span>
      )}
      {"frozen" in formula && <span class="aside">{t("synapse.is_frozen")}</span>}
    </span>
  );
}
