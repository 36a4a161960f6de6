import { button, toast } from "../lib/dom";
import { changedFiles, copyFiles, type Files, sameFile } from "../lib/files";
import { attempt } from "../lib/http";
import { listed } from "../lib/words";
import type { Change, Replace } from "./draft";
import type { FileEditor } from "./file-editor";

/** Takes back a change in each file that is still as it left it, and says how that went. */
async function takeBack(editor: FileEditor, { before, after }: Change): Promise<string> {
  await editor.draft.catchUp();
  const touched = changedFiles(before, after);
  let editedSince: string[] = [];
  const revert = (files: Files) => {
    editedSince = touched.filter((name) => !sameFile(files, after, name) && !sameFile(files, before, name));
    const untouched = touched.filter((name) => !editedSince.includes(name));
    return copyFiles(files, before, untouched);
  };
  await editor.draft.change(revert, false);
  if (editedSince.length === 0) return "Undone.";
  const others = editedSince.length < touched.length ? "The rest is undone. " : "";
  return `Undo left ${listed(editedSince)} alone, to keep later edits. ${others}The earlier text is in History.`;
}

/** Says what an action did, and offers to take it back. The action may have more to undo than its files. */
export function offerUndo(editor: FileEditor, done: string, change: Change, undoRest?: () => Promise<void>): void {
  const undo = attempt(async () => {
    const outcome = await takeBack(editor, change);
    await undoRest?.();
    offer.closest(".toast")?.remove();
    toast(outcome);
  });
  const offer = button("Undo", undo, { class: "button small", id: "undo" });
  const lost = change.tooLarge.length > 0;
  toast(
    done,
    change.kept && ` What you had ${lost ? "saved" : "written"} is in History.`,
    lost && ` History has no room for ${listed(change.tooLarge)}, so only Undo brings that text back.`,
    offer,
  );
}

/** Has the server replace the draft, and offers to undo that. */
export async function replaceOnServer(editor: FileEditor, done: string, replace: Replace): Promise<void> {
  const change = await editor.draft.changeOnServer(replace);
  if (changedFiles(change.before, change.after).length === 0) toast("Your files are already like that.");
  else offerUndo(editor, done, change);
}
