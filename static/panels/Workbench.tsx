import { computed, effect, untracked } from "@preact/signals";
import type { ComponentType } from "preact";
import { Diagram } from "../canvas/Diagram";
import { Board } from "../classroom/Board";
import { Ask, Assign, Invite, Join, Rooms } from "../classroom/dialogs";
import { QuestionPage } from "../classroom/QuestionPage";
import { ExamPause, RoomBar } from "../classroom/RoomBar";
import { isSittingExam, room } from "../classroom/room";
import { ImportDialog } from "../data/ImportDialog";
import { Predict } from "../data/Predict";
import { SplitDialog } from "../data/SplitDialog";
import { isPaintable } from "../patterns/layout";
import { Patterns } from "../patterns/Patterns";
import { ErrorCurve } from "../plots/ErrorCurve";
import { Pictures } from "../plots/Pictures";
import { structure, traits } from "../state/stage";
import { isCovered, openDialog, openTable } from "../state/view";
import { opening } from "../state/work";
import { Assignments } from "../teaching/Assignments";
import { BeginAttempt } from "../teaching/BeginAttempt";
import { ExercisePage } from "../teaching/ExercisePage";
import { Figure } from "../teaching/Figure";
import { Guide } from "../teaching/Guide";
import { Handout } from "../teaching/Handout";
import { Learn } from "../teaching/Learn";
import { isDesign, isTaskShown, task } from "../teaching/task";
import { t } from "../text/catalogue";
import { Tabs } from "../widgets/containers";
import { Notices } from "../widgets/Notices";
import { Arithmetic } from "./Arithmetic";
import { CanvasBar } from "./CanvasBar";
import { Compare } from "./Compare";
import { DataTable } from "./DataTable";
import { Export } from "./Export";
import { Figures } from "./Figures";
import { Examples, RecentWork } from "./Gallery";
import { Header } from "./Header";
import { Help } from "./Help";
import { Manual } from "./Manual";
import { MyNetworks } from "./MyNetworks";
import { NewNetwork } from "./NewNetwork";
import { Player } from "./Player";
import { RuleBar } from "./RuleBar";
import { Share } from "./Share";
import { Toolbar } from "./Toolbar";
import { TrainingTable } from "./TrainingTable";
import { TruthTable } from "./TruthTable";

const tables = computed(() => {
  const isSupervised = traits.value.family === "supervised";
  const offered: [string, ComponentType, boolean][] = [
    ["training", TrainingTable, true],
    ["patterns", Patterns, isPaintable.value],
    ["data", DataTable, true],
    ["truth", TruthTable, isSupervised],
    ["compare", Compare, isSupervised],
    ["predict", Predict, !traits.value.only_recalls],
  ];
  return Object.fromEntries(offered.filter(([, , suits]) => suits));
});

effect(() => {
  if (!(openTable.value in tables.value)) openTable.value = "training";
});

// Pictures say more than their rows of numbers do.
effect(() => {
  if (!opening.value) return;
  untracked(() => {
    if (isPaintable.value && structure.value.cells.some(({ pixel }) => pixel)) openTable.value = "patterns";
    else if (openTable.value === "patterns") openTable.value = "training";
  });
});

const DIALOGS = {
  examples: Examples,
  work: RecentWork,
  mine: MyNetworks,
  new: NewNetwork,
  share: Share,
  export: Export,
  learn: Learn,
  handout: Handout,
  assignments: Assignments,
  begin: BeginAttempt,
  figures: Figures,
  join: Join,
  rooms: Rooms,
  invite: Invite,
  ask: Ask,
  assign: Assign,
  board: Board,
  help: Help,
  import: ImportDialog,
  split: SplitDialog,
  manual: Manual,
};

/** Outside an open dialog they would be dimmed, covered and unheard, so it shows them itself. */
const PageNotices = () => (openDialog.value ? null : <Notices />);

function OpenDialog() {
  const Shown = openDialog.value && DIALOGS[openDialog.value];
  return Shown && <Shown />;
}

/** What takes the workbench's place. */
const cover = computed(() => {
  if (room.value?.question && !room.value.is_closed) return QuestionPage;
  if (isTaskShown.value && task.value) return isDesign.value ? null : ExercisePage;
  return isSittingExam.value ? ExamPause : null;
});

effect(() => {
  isCovered.value = !!cover.value;
  // On a phone the page itself scrolls.
  scrollTo(0, 0);
});

export function Workbench() {
  const Cover = cover.value;
  if (Cover)
    return (
      <>
        <Header />
        <RoomBar />
        <main class="covered">
          <Cover />
          <PageNotices />
          <OpenDialog />
        </main>
      </>
    );
  return (
    <>
      <Header />
      <RoomBar />
      <Guide />
      <main>
        <div class="stage">
          <Toolbar />
          <RuleBar />
          <Diagram />
          <CanvasBar />
        </div>
        <Player />
        <Tabs class="tables" label={t("tab.tables")} open={openTable} panels={tables.value} />
        <div class="side">
          <Arithmetic />
          <Pictures />
          <ErrorCurve />
        </div>
        <Figure />
        <PageNotices />
        <OpenDialog />
      </main>
    </>
  );
}
