import { useEffect, useRef } from "preact/hooks";
import { hovered, tool } from "../state/selection";
import { structure } from "../state/stage";
import { t } from "../text/catalogue";
import { attachGestures } from "../tools/gestures";
import { attachCamera, isSpaceHeld } from "./camera";
import { Overlay } from "./Overlay";
import { attachRenderer } from "./renderer";

function cursorStyle(): string {
  const kind = hovered.value?.kind;
  if (isSpaceHeld.value) return "grab";
  if (kind === "weight" || kind === "input") return "text";
  if (tool.value === "synapse" || kind === "handle") return "crosshair";
  if (kind) return kind === "cell" ? "move" : "pointer";
  return tool.value === "select" ? "default" : "copy";
}

function Surface() {
  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    const stops = [attachCamera, attachRenderer, attachGestures].map((attach) =>
      attach(canvas.current as HTMLCanvasElement),
    );
    return () => {
      for (const stop of stops) stop();
    };
  }, []);
  return <canvas ref={canvas} style={{ cursor: cursorStyle() }} />;
}

export function Diagram() {
  return (
    <section class="diagram" aria-label={t("diagram.name")} tabIndex={-1}>
      <Surface />
      {!structure.value.cells.length && <p class="invitation">{t("diagram.empty")}</p>}
      <Overlay />
    </section>
  );
}
