const INKS = [
  "paper",
  "panel",
  "ink",
  "muted",
  "line",
  "positive",
  "negative",
  "zero",
  "accent",
  "accent-soft",
  "wrong",
  "right",
  "fill",
] as const;

export type Ink = (typeof INKS)[number];
export type Palette = Record<Ink, string>;

/** The canvas takes its colours from the style sheet, so each theme is written once. */
export function readPalette(): Palette {
  const style = getComputedStyle(document.documentElement);
  return Object.fromEntries(INKS.map((ink) => [ink, style.getPropertyValue(`--${ink}`)])) as Palette;
}

export const inkOf = (value: number): Ink => (value > 0 ? "positive" : value < 0 ? "negative" : "zero");
