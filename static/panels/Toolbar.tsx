import { chooseTool, TOOLS, tool } from "../state/selection";
import { t } from "../text/catalogue";
import { placeAnywhere } from "../tools/actions";
import { TOOL_KEYS } from "../tools/shortcuts";
import { Icon } from "../widgets/icons";

export function Toolbar() {
  return (
    <fieldset class="toolbar" aria-label={t("tool.all")}>
      {TOOLS.map((name) => (
        <button
          key={name}
          type="button"
          title={`${t(`tool.${name}`)} (${TOOL_KEYS[name]})`}
          aria-pressed={tool.value === name}
          onClick={(event) => {
            // A press by keyboard has no point on the canvas to follow it.
            if (event.detail === 0 && name !== "select" && name !== "synapse") placeAnywhere(name);
            else chooseTool(name);
          }}
        >
          <Icon name={name} />
          {t(`tool.${name}`)}
        </button>
      ))}
    </fieldset>
  );
}
