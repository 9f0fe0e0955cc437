import { effect } from "@preact/signals";
import { render } from "preact";
import { api, call, untilReady } from "./api/client";
import { readPalette } from "./canvas/palette";
import { takePass } from "./classroom/room";
import { attend, breakAway } from "./classroom/student";
import { teach } from "./classroom/teacher";
import { rules } from "./editing/traits";
import { Embedded } from "./panels/Embedded";
import { Workbench } from "./panels/Workbench";
import { keepWork, resumeWork } from "./state/drafts";
import { openLink } from "./state/links";
import { notice } from "./state/notices";
import { fetchExample, openTrusted } from "./state/opening";
import { followRun } from "./state/player";
import { language, theme } from "./state/preferences";
import { followSaved, keepOrigin } from "./state/saved";
import { isEmbedded, isPresenting } from "./state/view";
import { doc } from "./state/work";
import { followDesign } from "./teaching/design";
import { followTask } from "./teaching/task";
import { titleOf } from "./text/catalogue";
import { listenForKeysAndFiles } from "./tools/shortcuts";
import "./styles/index.css";

effect(() => {
  const root = document.documentElement;
  root.lang = language.value;
  root.dataset.theme = theme.value;
  for (const [ink, colour] of Object.entries(readPalette())) root.style.setProperty(`--${ink}`, colour);
  root.classList.toggle("presenting", isPresenting.value);
  document.title = `${titleOf(doc.value.title)} · Neurode`;
});

/** A link, else the work that was left here, else the first example. */
async function openFirst(): Promise<void> {
  const resumeOrigin = keepOrigin();
  if (await openLink()) return;
  const aboutLink = notice.peek();
  if (await resumeWork(resumeOrigin)) notice.value = aboutLink;
  else {
    const failure = aboutLink ?? notice.peek();
    await openTrusted(await fetchExample("and"));
    notice.value = failure;
  }
}

if (!isEmbedded) takePass();
untilReady();
if (!isEmbedded) keepWork();
followRun();
followSaved();
[rules.value] = await Promise.all([
  call(() => api.GET("/api/v1/rules")),
  isEmbedded ? openLink() : openFirst(),
]);
render(isEmbedded ? <Embedded /> : <Workbench />, document.getElementById("workbench") as HTMLElement);
if (!isEmbedded) {
  listenForKeysAndFiles();
  followTask();
  followDesign(breakAway);
  teach();
  attend();
}
addEventListener("hashchange", openLink);
