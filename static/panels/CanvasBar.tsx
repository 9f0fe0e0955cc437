/** The strip along the bottom of the canvas: view controls, then the selection's properties or a hint. */

import { fit, zoomBy } from "../canvas/camera";
import { camera } from "../canvas/transform";
import { inspection } from "../state/frame";
import { layerSize, pendingSources, tool } from "../state/selection";
import { structure } from "../state/stage";
import { canUndo, future, redo, undo } from "../state/work";
import { t } from "../text/catalogue";
import { hasSelection, tidy } from "../tools/actions";
import { Captioned, NumberField } from "../widgets/fields";
import { IconButton } from "../widgets/icons";
import { Inspector } from "./Inspector";

const LARGEST_LAYER = 200;

function Zoom() {
  return (
    <button type="button" class="zoom" title={t("view.fit")} onClick={fit}>
      {Math.round(camera.value.k * 100)}%<span class="unseen">, {t("view.fit")}</span>
    </button>
  );
}

function Hint() {
  const using = tool.value;
  const architecture = inspection.latest.value?.value?.architecture ?? "empty";
  if (using === "select") {
    const weights = t("diagram.weights", { count: structure.value.synapses.length });
    return (
      <p class="hint">{architecture !== "empty" && `${t(`architecture.${architecture}`)} · ${weights}`}</p>
    );
  }
  const count = pendingSources.value.length;
  const resize = (size: number) => {
    layerSize.value = size;
  };
  return (
    <p class="hint" role="status">
      {using === "layer" && (
        <Captioned caption={t("hint.layer_size")}>
          <NumberField
            label={t("hint.layer_size")}
            value={layerSize.value}
            whole
            least={1}
            most={LARGEST_LAYER}
            onCommit={resize}
          />
        </Captioned>
      )}
      {count ? t("hint.choose_targets", { count }) : t(`hint.${using}`)}
    </p>
  );
}

export function CanvasBar() {
  return (
    <div class="canvas-bar">
      {hasSelection() && <Inspector />}
      <fieldset class="cluster" aria-label={t("view.controls")}>
        <IconButton icon="undo" label={t("edit.undo")} disabled={!canUndo.value} onClick={undo} />
        <IconButton icon="redo" label={t("edit.redo")} disabled={!future.value.length} onClick={redo} />
        <IconButton icon="minus" label={t("view.zoom_out")} onClick={() => zoomBy(0.8)} />
        <Zoom />
        <IconButton icon="plus" label={t("view.zoom_in")} onClick={() => zoomBy(1.25)} />
        <IconButton icon="tidy" label={t("edit.tidy")} onClick={tidy} />
      </fieldset>
      {!hasSelection() && <Hint />}
    </div>
  );
}
