import { button, type Child, fill, find, h, toast } from "../lib/dom";
import { attempt, request } from "../lib/http";
import { plural } from "../lib/words";
import type { Beside } from "./beside";
import type { LabFile } from "./lab";

interface FileText {
  text: string;
  bytes: number;
  binary: boolean;
  cut: boolean;
}

async function read(path: string, beside: Beside, { name, generated }: LabFile): Promise<void> {
  const route = `${path}/file?${new URLSearchParams({ name })}`;
  const { text, bytes, binary, cut } = await request<FileText>("GET", route);
  if (binary) return toast(`${name} is not text. It has ${plural(bytes, "byte")}.`);
  beside.read(`${generated ? "Generated" : "Only in the lab"}${cut ? " (the start)" : ""}`, name, text);
}

/** Lists the files that the lab has and the editor does not, to read. */
export function showLabFiles(files: LabFile[], path: string, beside: Beside): void {
  const item = (file: LabFile) => {
    const open = attempt(() => read(path, beside, file));
    return button(h("code", {}, file.name), open, { class: "button quiet" });
  };
  const group = (title: string, generated: boolean): Child => {
    const members = files.filter((file) => file.generated === generated);
    return members.length > 0 && [h("p", { class: "eyebrow" }, title), members.map(item)];
  };
  const menu = find("#lab-files");
  menu.hidden = files.length === 0;
  fill(find("summary", menu), `Lab files (${files.length})`);
  fill(find("div", menu), group("Yours, but not in the editor", false), group("Generated", true));
}
