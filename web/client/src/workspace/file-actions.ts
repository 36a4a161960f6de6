import { ask } from "../lib/dialog";
import { find, h, onClick, toast } from "../lib/dom";
import { copyFiles, type Files } from "../lib/files";
import { attempt, request, requestFile } from "../lib/http";
import { wireMenu } from "../lib/menu";
import type { FileEditor } from "./file-editor";
import { offerUndo, replaceOnServer } from "./undo";

function faultInName(name: string, { files, labFiles }: FileEditor): string {
  if (!/^[\p{L}\p{N}_.@+/-]+$/u.test(name)) return "Use letters, digits, dots, hyphens and underscores.";
  if (name.split("/").some((part) => /^\.{0,2}$/.test(part))) return "Give a path inside the workspace.";
  if (/(^|\/)\.(git|terraform)(\/|$)/.test(name)) return "That folder belongs to Git or Terraform.";
  const clashes = (old: string) => `${old}/`.startsWith(`${name}/`) || name.startsWith(`${old}/`);
  const inLab = labFiles.find(clashes);
  if (inLab) return `${inLab} already exists in the lab. Read it under Lab files, or remove it in the console.`;
  const clash = Object.keys(files).find(clashes);
  return clash ? `${clash} already exists.` : "";
}

async function askName(title: string, action: string, editor: FileEditor, value = ""): Promise<string | undefined> {
  const input = h("input", { id: "file-name", required: true, value, autocapitalize: "off", spellcheck: "false" });
  const validate = () => input.setCustomValidity(faultInName(input.value.trim(), editor));
  input.addEventListener("input", validate);
  validate();
  const field = h("label", { class: "field" }, "Name, such as outputs.tf or modules/web/main.tf", input);
  const confirmed = await ask(title, field, action);
  return confirmed ? input.value.trim() : undefined;
}

function without(files: Files, name: string): Files {
  return copyFiles(files, {}, [name]);
}

function editable(editor: FileEditor): string {
  if (editor.readOnly(editor.open)) throw new Error(`${editor.open} is read-only.`);
  return editor.open;
}

async function format(editor: FileEditor): Promise<void> {
  const file = editable(editor);
  const before = editor.files[file] ?? "";
  const body = { files: { [file]: before }, file };
  const { text, refusal } = await request("POST /editor/format", { body });
  if (refusal) toast(refusal);
  else if (text === before) toast(`${file} is already formatted.`);
  // If the learner has typed meanwhile, the answer is of older text.
  else if (editor.files[file] === before) editor.write(file, text);
}

async function create(editor: FileEditor): Promise<void> {
  const name = await askName("New file", "Create", editor);
  if (!name) return;
  editor.write(name, "");
  editor.goTo(name);
}

async function rename(editor: FileEditor): Promise<void> {
  const old = editable(editor);
  const name = await askName(`Rename ${old}`, "Rename", editor, old);
  if (!name) return;
  const text = editor.files[old] ?? "";
  editor.draft.edit(without(editor.files, old));
  editor.write(name, text);
}

async function remove(editor: FileEditor): Promise<void> {
  const name = editable(editor);
  const change = await editor.draft.change((files) => without(files, name));
  offerUndo(editor, `${name} is deleted.`, change);
}

async function download(editor: FileEditor): Promise<void> {
  const body = { files: editor.files };
  const zip = await requestFile("POST {workspace}/download", { workspace: editor.data.path, body });
  const href = URL.createObjectURL(zip);
  h("a", { href, download: `${editor.id}.zip` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function reset(editor: FileEditor): Promise<void> {
  const workspace = editor.data.path;
  return replaceOnServer(editor, "The files are reset.", (body) =>
    request("POST {workspace}/reset", { workspace, body }),
  );
}

/** Wires the buttons above the editor. */
export function wireFileActions(editor: FileEditor): void {
  const actions = { format, "new-file": create, "rename-file": rename, "delete-file": remove, download, reset };
  for (const [id, action] of Object.entries(actions)) {
    onClick(
      `#${id}`,
      attempt(() => action(editor)),
    );
  }
  const plain = find<HTMLInputElement>("#plain-editor");
  plain.checked = editor.plain;
  plain.addEventListener("change", () => editor.usePlain(plain.checked));
  wireMenu(find("#more"));
  document.addEventListener("keydown", (event) => {
    if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    attempt(() => editor.draft.save())();
  });
}
