import { ask } from "../lib/dialog";
import { h, toast } from "../lib/dom";
import { request } from "../lib/http";
import type { Desk } from "./desk";
import type { Lab } from "./lab";
import { offerUndo } from "./undo";

/** Asks which of the console's commands to keep, and writes them into the exercise's runbook. */
export async function fillRunbook(desk: Desk): Promise<void> {
  const { runbook = "", path } = desk.data;
  // The server drops old commands, and the places must be its own.
  const { history, revision } = await request<Lab>("GET", `${path}/console`);
  if (history.length === 0) return toast("Run some commands in the console first.");
  const boxes = history.map(({ command, exit }) =>
    h("input", { type: "checkbox", value: command, checked: exit === 0 && command !== "help" }),
  );
  const effect =
    "They take the place of the starter's commands, and of any that you added this way before. " +
    "Where they depend on edits that you made between them, those are written in too.";
  const list = boxes.map((box) => h("label", { class: "pick" }, box, h("code", {}, box.value)));
  if (!(await ask(`Add commands to ${runbook}`, [h("p", {}, effect), list], "Add"))) return;
  const commands = boxes.flatMap(({ checked }, index) => (checked ? [index] : []));
  if (commands.length === 0) return toast("No command was chosen, so nothing changed.");
  const write = () => request<{ text: string; draft?: undefined }>("POST", `${path}/runbook`, { commands, revision });
  const { text } = await desk.draft.onServer(write);
  const change = await desk.draft.change((files) => ({ ...files, [runbook]: text }));
  desk.goTo(runbook);
  offerUndo(desk, `The commands are in ${runbook}.`, change);
}
