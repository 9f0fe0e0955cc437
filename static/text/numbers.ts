export interface NumberStyle {
  decimals: number;
  mark: "." | ",";
}

/** The engine treats whatever lies beyond twelve significant digits as rounding noise. */
export const withoutNoise = (value: number): number => Number(value.toPrecision(12));

/** Halves go away from zero, as on paper. A number too small or too large for that gets an exponent. */
export function rounded(value: number, decimals: number): number {
  const size = Math.abs(value);
  const fixed = Math.round(withoutNoise(size * 10 ** decimals)) / 10 ** decimals;
  return fixed === 0 || size >= 1e9 ? Number(value.toPrecision(3)) : Math.sign(value) * fixed;
}

export const isRounded = (value: number, decimals: number): boolean =>
  rounded(value, decimals) !== withoutNoise(value);

const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";

export function writeNumber(value: number, { decimals, mark }: NumberStyle): string {
  const shown = rounded(value, decimals);
  const size = Math.abs(shown);
  const isPlain = size === 0 || (size >= 1e-6 && size < 1e9);
  const [digits = "", power] = (isPlain ? String(shown) : shown.toExponential()).split("e");
  const plain = digits.replace("-", "−").replace(".", mark);
  if (!power) return plain;
  const raised = power
    .replace("+", "")
    .replace("-", "⁻")
    .replace(/\d/g, (digit) => SUPERSCRIPTS.charAt(Number(digit)));
  return `${plain}×10${raised}`;
}

/** Every digit, in a form that can be typed over. */
export const editableNumber = (value: number, mark: string): string =>
  String(withoutNoise(value)).replace(".", mark);

const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

/** Accepts 0.5, 0,5, 1/2 and 5e-1. */
export function readNumber(text: string): number | null {
  const parts = text
    .normalize("NFKC")
    .replace(/[−–‑]/g, "-")
    .replaceAll(",", ".")
    .split(/[/⁄]/)
    .map((part) => part.trim().replace(/^([+-])\s+/, "$1"));
  // Normalising turns 1½ into 11⁄2.
  if (parts.length > 2 || /\d[¼-¾⅐-⅞]|[⁰¹²³⁴-⁹]/.test(text)) return null;
  if (!parts.every((part) => DECIMAL.test(part))) return null;
  const value = Number(parts[0]) / Number(parts[1] ?? 1);
  return Number.isFinite(value) ? value + 0 : null;
}

/** A count has no fraction, so 1.000 and 1,000 both mean a thousand. */
export function readCount(text: string): number | null {
  const isGrouped = /^\s*[1-9]\d{0,2}([., ]\d{3})+\s*$/.test(text);
  const value = readNumber(isGrouped ? text.replace(/\D/g, "") : text);
  return value !== null && Number.isSafeInteger(value) && value >= 0 ? value : null;
}
