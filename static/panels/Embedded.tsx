import { Diagram } from "../canvas/Diagram";
import { origin } from "../state/saved";
import { doc } from "../state/work";
import { t, titleOf } from "../text/catalogue";
import { Notices } from "../widgets/Notices";
import { Arithmetic } from "./Arithmetic";
import { Player } from "./Player";

/** A saved network's run, to step through on another site's page. */
export function Embedded() {
  return (
    <main class="embedded">
      <div class="embedded-head">
        <h1>{titleOf(doc.value.title)}</h1>
        {origin.value && (
          <a href={`n/${origin.value.id}`} target="_blank" rel="noreferrer">
            {t("saved.open_workbench")}
          </a>
        )}
      </div>
      <div class="stage" inert>
        <Diagram />
      </div>
      <Player />
      <div class="side">
        <Arithmetic />
      </div>
      <Notices />
    </main>
  );
}
