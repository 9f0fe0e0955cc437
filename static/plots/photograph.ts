/** A part of the page as a PNG, without its controls. */

const PIXELS_PER_POINT = 3;
const CONTROLS = "select, fieldset, .new-point, .knob, .how-to";

const asDataUrl = (file: Blob) =>
  new Promise<string>((done) => {
    const reader = new FileReader();
    reader.onload = () => done(reader.result as string);
    reader.readAsDataURL(file);
  });

/** The library's own way to find them needs an inline style sheet, which the page's policy forbids. */
async function fontsInUse(): Promise<string> {
  const families = new Set(
    [...document.fonts]
      .filter(({ status }) => status === "loaded")
      .map(({ family }) => family.replaceAll('"', "")),
  );
  const faces = [...document.styleSheets].flatMap(({ cssRules, href }) =>
    [...cssRules].map(async (rule) => {
      const isUsed =
        rule instanceof CSSFontFaceRule && families.has(rule.style.fontFamily.replaceAll('"', ""));
      const file = isUsed && /url\("?([^")]+)/.exec(rule.cssText)?.[1];
      if (!file) return "";
      const content = file.startsWith("data:")
        ? file
        : await asDataUrl(await (await fetch(new URL(file, href ?? undefined))).blob());
      return rule.cssText.replace(file, content);
    }),
  );
  return (await Promise.all(faces)).join("");
}

/** The copy has fixed sizes. A rounded width would wrap a legend, and a table would count its caption twice. */
function loosen(copy: Node): void {
  if (copy instanceof HTMLTableElement) copy.style.height = "auto";
  if (copy instanceof HTMLElement && copy.matches(".legend"))
    copy.style.minWidth = `calc(${copy.style.width} + 2px)`;
}

export async function photograph(part: Element): Promise<Blob> {
  const [{ domToBlob }, cssText] = await Promise.all([import("modern-screenshot"), fontsInUse()]);
  part.classList.add("photographed");
  return domToBlob(part, {
    scale: PIXELS_PER_POINT,
    backgroundColor: getComputedStyle(part).getPropertyValue("--panel"),
    filter: (node) => !(node instanceof Element && node.matches(CONTROLS)),
    font: { cssText },
    onCloneEachNode: loosen,
  }).finally(() => part.classList.remove("photographed"));
}
