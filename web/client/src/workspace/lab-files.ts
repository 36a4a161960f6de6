import type { LabFile } from "../generated/worker";
import { button, type Child, fill, find, h, toast } from "../lib/dom";
import { attempt, request } from "../lib/http";
import { plural } from "../lib/words";
import type { SideView } from "./side-view";

async function read(workspace: string, sideView: SideView, { name, generated }: LabFile): Promise<void> {
  const { text, bytes, binary, cut } = await request("GET {workspace}/console/file", { workspace, query: { name } });
  if (binary) return toast(`${name} is not text. It has ${plural(bytes, "byte")}.`);
  const title = generated ? "Generated" : "Only in the lab";
  sideView.read(cut ? `${title} (the start)` : title, name, text);
}

/** Lists the files that the lab has and the editor does not, to read. */
export function showLabFiles(files: LabFile[], workspace: string, sideView: SideView): void {
  const item = (file: LabFile) => {
    const open = attempt(() => read(workspace, sideView, file));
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
