import type { Files } from "../editor/types";
import { ask } from "../lib/dialog";
import { find, h, onClick, toast } from "../lib/dom";
import { attempt, request, requestFile } from "../lib/http";
import { wireMenu } from "../lib/menu";
import type { Desk } from "./desk";
import { copyFiles } from "./files";
import { offerUndo, replaceOnServer } from "./undo";

function faultInName(name: string, { files, labFiles }: Desk): string {
  if (!/^[\p{L}\p{N}_.@+/-]+$/u.test(name)) return "Use letters, digits, dots, hyphens and underscores.";
  if (name.split("/").some((part) => /^\.{0,2}$/.test(part))) return "Give a path inside the workspace.";
  if (/(^|\/)\.(git|terraform)(\/|$)/.test(name)) return "That folder belongs to Git or Terraform.";
  const clashes = (old: string) => `${old}/`.startsWith(`${name}/`) || name.startsWith(`${old}/`);
  const inLab = labFiles.find(clashes);
  if (inLab) return `${inLab} already exists in the lab. Read it under Lab files, or remove it in the console.`;
  const clash = Object.keys(files).find(clashes);
  return clash ? `${clash} already exists.` : "";
}

async function askName(title: string, action: string, desk: Desk, value = ""): Promise<string | undefined> {
  const input = h("input", { id: "file-name", required: true, value, autocapitalize: "off", spellcheck: "false" });
  const validate = () => input.setCustomValidity(faultInName(input.value.trim(), desk));
  input.addEventListener("input", validate);
  validate();
  const field = h("label", { class: "field" }, "Name, such as outputs.tf or modules/web/main.tf", input);
  return (await ask(title, field, action)) ? input.value.trim() : undefined;
}

function without(files: Files, name: string): Files {
  return copyFiles(files, {}, [name]);
}

function editable(desk: Desk): string {
  if (desk.readOnly(desk.open)) throw new Error(`${desk.open} is read-only.`);
  return desk.open;
}

async function format(desk: Desk): Promise<void> {
  const file = editable(desk);
  const before = desk.files[file] ?? "";
  const body = { files: { [file]: before }, file };
  const { text, refusal } = await request<{ text: string; refusal?: string }>("POST", "/editor/format", body);
  if (refusal) toast(refusal);
  else if (text === before) toast(`${file} is already formatted.`);
  // If the learner has typed meanwhile, the answer is of older text.
  else if (desk.files[file] === before) desk.write(file, text);
}

async function create(desk: Desk): Promise<void> {
  const name = await askName("New file", "Create", desk);
  if (!name) return;
  desk.write(name, "");
  desk.goTo(name);
}

async function rename(desk: Desk): Promise<void> {
  const old = editable(desk);
  const name = await askName(`Rename ${old}`, "Rename", desk, old);
  if (!name) return;
  const text = desk.files[old] ?? "";
  desk.draft.edit(without(desk.files, old));
  desk.write(name, text);
}

async function remove(desk: Desk): Promise<void> {
  const name = editable(desk);
  offerUndo(desk, `${name} is deleted.`, await desk.draft.change((files) => without(files, name)));
}

async function download(desk: Desk): Promise<void> {
  const { path } = desk.data;
  const href = URL.createObjectURL(await requestFile("POST", `${path}/download`, { files: desk.files }));
  h("a", { href, download: `${path.split("/").at(-1)}.zip` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Wires the buttons above the editor. */
export function wireFileActions(desk: Desk): void {
  const reset = () => replaceOnServer(desk, "The files are reset.", "/reset");
  const actions = { format, "new-file": create, "rename-file": rename, "delete-file": remove, download, reset };
  for (const [id, action] of Object.entries(actions)) {
    onClick(
      `#${id}`,
      attempt(() => action(desk)),
    );
  }
  const plain = find<HTMLInputElement>("#plain-editor");
  plain.checked = desk.plain;
  plain.addEventListener("change", () => desk.usePlain(plain.checked));
  wireMenu(find("#more"));
  document.addEventListener("keydown", (event) => {
    if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    attempt(() => desk.draft.save())();
  });
}
