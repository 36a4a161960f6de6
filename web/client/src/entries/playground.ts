import "../styles/playground.css";
import { openBench } from "../bench/bench";
import type { BenchData } from "../bench/desk";
import type { Saved } from "../bench/draft";
import { offerUndo } from "../bench/undo";
import { ask } from "../lib/dialog";
import { pageData } from "../lib/dom";
import { attempt, request } from "../lib/http";

/** A draft from the course. With lab_kept, the lab that it replaced is set aside. */
type Start = Saved & { lab_kept: boolean };

interface Opened {
  draft: Start;
  command: string;
}

const data = pageData<BenchData>();
const { desk, panels, console } = openBench(data);
panels.show("console");

/** Replaces the files and the lab, and leaves a command ready to run. */
async function startOver(what: string, open: () => Promise<Opened>): Promise<void> {
  await console?.reload();
  await desk.draft.catchUp();
  const used = data.draft.revision > 0 || desk.files !== data.draft.files || console?.used;
  const effect = "It replaces the playground's files and its lab. What you have written stays in History.";
  if (used && !(await ask(`Open ${what}?`, effect, "Open it"))) return;
  let opened: Opened | undefined;
  const change = await desk.draft.changeOnServer(async () => {
    opened = await open();
    return opened.draft;
  });
  await console?.reload();
  panels.show("console");
  console?.line.set(opened?.command.trim() ?? "");
  console?.line.input.focus();
  const restoreLab = async () => (opened?.draft.lab_kept ? console?.returnToEarlier() : undefined);
  if (used) offerUndo(desk, "Opened.", change, restoreLab);
}

for (const choice of document.querySelectorAll<HTMLElement>("[data-template]")) {
  const open = async () => {
    const draft = await request<Start>("POST", `/playground/templates/${choice.dataset.template}/open`);
    return { draft, command: draft.files["main.tf"]?.match(/^# Try:(.+)/)?.[1] ?? "terraform init" };
  };
  choice.addEventListener(
    "click",
    attempt(() => startOver("this template", open)),
  );
}

const query = new URLSearchParams(location.search);
const lesson = query.get("lesson");
if (lesson) {
  // A reload must not open the example again over what has been done since.
  history.replaceState(null, "", location.pathname);
  const route = `/lessons/${encodeURIComponent(lesson)}/examples/${Number(query.get("example"))}/open`;
  attempt(() => startOver("the lesson's example", () => request("POST", route)))();
}
