import { Diagram } from "../canvas/Diagram";
import { ActivationPlot } from "../plots/ActivationPlot";
import { DecisionPlane } from "../plots/DecisionPlane";
import { ErrorCurve } from "../plots/ErrorCurve";
import { ErrorSurface } from "../plots/ErrorSurface";
import { openDialog, openPicture, openTable } from "../state/view";
import { t } from "../text/catalogue";
import { Tabs } from "../widgets/containers";
import { Arithmetic } from "./Arithmetic";
import { CanvasBar } from "./CanvasBar";
import { Compare } from "./Compare";
import { DataTable } from "./DataTable";
import { Examples, RecentWork } from "./Gallery";
import { Header } from "./Header";
import { Help } from "./Help";
import { Matrices } from "./Matrices";
import { NewNetwork } from "./NewNetwork";
import { Notices } from "./Notices";
import { Player } from "./Player";
import { RuleBar } from "./RuleBar";
import { Share } from "./Share";
import { Toolbar } from "./Toolbar";
import { TrainingTable } from "./TrainingTable";
import { TruthTable } from "./TruthTable";

const TABLES = { training: TrainingTable, data: DataTable, truth: TruthTable, compare: Compare };
const PICTURES = {
  plane: DecisionPlane,
  surface: ErrorSurface,
  matrices: Matrices,
  activation: ActivationPlot,
};
const DIALOGS = { examples: Examples, work: RecentWork, new: NewNetwork, share: Share, help: Help };

function OpenDialog() {
  const Shown = openDialog.value && DIALOGS[openDialog.value];
  return Shown && <Shown />;
}

export function Workbench() {
  return (
    <>
      <Header />
      <main>
        <div class="stage">
          <Toolbar />
          <RuleBar />
          <Diagram />
          <CanvasBar />
        </div>
        <Player />
        <Tabs class="tables" label={t("tab.tables")} open={openTable} panels={TABLES} />
        <div class="side">
          <Arithmetic />
          <Tabs class="pictures" label={t("tab.pictures")} open={openPicture} panels={PICTURES} />
          <ErrorCurve />
        </div>
        <Notices />
        <OpenDialog />
      </main>
    </>
  );
}
