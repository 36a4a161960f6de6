import type { ConsoleEntry } from "../generated/api";
import { ask } from "../lib/dialog";
import { h, toast } from "../lib/dom";
import { request } from "../lib/http";
import { listed } from "../lib/words";
import type { FileEditor } from "./file-editor";
import { offerUndo } from "./undo";

/** Asks which of the console's commands to keep, and writes them into the exercise's runbook. */
export async function fillRunbook(editor: FileEditor): Promise<void> {
  const { runbook = "", path } = editor.data;
  // The server drops old commands, and the places must be its own.
  const { history, revision } = await request("GET {workspace}/console", { workspace: path });
  if (history.length === 0) return toast("Run some commands in the console first.");
  // A runbook that ran itself would never end.
  const useful = ({ command, exit }: ConsoleEntry) => exit === 0 && command !== "help" && !command.includes(runbook);
  const boxes = history.map((entry) => h("input", { type: "checkbox", value: entry.command, checked: useful(entry) }));
  const effect = "They take the place of the starter's commands, and of any that you added this way before.";
  const list = boxes.map((box) => h("label", { class: "pick" }, box, h("code", {}, box.value)));
  const confirmed = await ask(`Add commands to ${runbook}`, [h("p", {}, effect), list], "Add");
  if (!confirmed) return;
  const commands = boxes.flatMap(({ checked }, index) => (checked ? [index] : []));
  if (commands.length === 0) return toast("No command was chosen, so nothing changed.");
  const write = () => request("POST /exercises/:id/runbook", { id: editor.id, body: { commands, revision } });
  const { text, edits, dropped_own } = await editor.draft.withSaved(write);
  const change = await editor.draft.change((files) => ({ ...files, [runbook]: text }));
  editor.goTo(runbook);
  const done = [
    `The commands are in ${runbook}.`,
    edits.length > 0 && `They need your edits between them, so it now writes ${listed(edits)} over the editor's text.`,
    dropped_own && "Your other commands were in their way, and are left out.",
  ];
  offerUndo(editor, done.filter(Boolean).join(" "), change);
}
