import { IntlMessageFormat } from "intl-messageformat";
import { describe, expect, test } from "vitest";
import serverEnglish from "../../app/neurode/locales/en.json";
import serverIndonesian from "../../app/neurode/locales/id.json";
import english from "../../static/locales/en.json";
import indonesian from "../../static/locales/id.json";

const valuesIn = (sentence: string) =>
  new Set(
    new IntlMessageFormat(sentence, "en")
      .getAst()
      .flatMap((part) => (part.type && "value" in part ? [part.value] : [])),
  );

describe.each<[string, Record<string, string>, Record<string, string>]>([
  ["the page's", english, indonesian],
  ["the server's", serverEnglish, serverIndonesian],
])("%s catalogue", (_, original, translation) => {
  test("has the same keys in both languages", () => {
    expect(Object.keys(translation).sort()).toEqual(Object.keys(original).sort());
  });

  test("leaves no sentence in English", () => {
    const sentences = Object.entries(original).filter(([, text]) =>
      /[a-z]{4,} [a-z]{2,} [a-z]{2,}/.test(text),
    );
    expect(sentences.filter(([key, text]) => translation[key] === text)).toEqual([]);
  });

  test("names the same values in both languages", () => {
    // The parser's own account of a JSON fault exists only in English.
    for (const [key, text] of Object.entries(original).filter(([key]) => key !== "problem.bad_json")) {
      expect(valuesIn(translation[key] ?? ""), key).toEqual(valuesIn(text));
    }
  });
});
