import { expect, test } from "vitest";
import { editableNumber, isRounded, readCount, readNumber, writeNumber } from "../../static/text/numbers";

test.each([
  ["0.5", 0.5],
  ["0,5", 0.5],
  [" 1 / 2 ", 0.5],
  ["½", 0.5],
  [",5", 0.5],
  ["+1", 1],
  ["−0,25", -0.25],
  ["– 3/4", -0.75],
  ["1,5/3", 0.5],
  ["5E-1", 0.5],
  ["１２", 12],
])("%j is read as %d", (text, value) => expect(readNumber(text)).toBe(value));

test.each([
  "",
  "half",
  "1/0",
  "1/2/3",
  "1.234,5",
  "1 2",
  "1 1/2",
  "1½",
  "10²",
  "0x10",
  "1e999",
  "NaN",
  "--1",
])("%j is refused", (text) => expect(readNumber(text)).toBeNull());

test("a count may have its thousands grouped, but no fraction", () => {
  const texts = ["1.000", "1,000,000", "10 000", "1e3", "2.5", "-1", "0.500"];
  expect(texts.map(readCount)).toEqual([1000, 1_000_000, 10_000, 1000, null, null, null]);
});

test.each([
  [0.1 + 0.2, 4, "0,3", false],
  [-0, 2, "0", false],
  [1.005, 2, "1,01", true],
  [-0.06125, 4, "−0,0613", true],
  [0.0001234, 2, "0,000123", true],
  [1e-15, 4, "1×10⁻¹⁵", false],
  [-2.5e154, 4, "−2,5×10¹⁵⁴", false],
  [1.7e308, 10, "1,7×10³⁰⁸", false],
  [1234567.891, 1, "1234567,9", true],
])("%d to %d places is %s", (value, decimals, text, isApproximate) => {
  expect([writeNumber(value, { decimals, mark: "," }), isRounded(value, decimals)]).toEqual([
    text,
    isApproximate,
  ]);
});

test("whatever a field shows for editing reads back as the same number", () => {
  for (let power = -30; power <= 30; power++) {
    for (const digits of ["1", "-2.5", "3.14159265359"]) {
      const value = Number(`${digits}e${power}`);
      expect(readNumber(editableNumber(value, ","))).toBe(value);
    }
  }
});
