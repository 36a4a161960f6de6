import "../styles/progress.css";
import { fill, find, h, onClick } from "../lib/dom";
import { messageOf, request } from "../lib/http";
import { plural } from "../lib/words";

const chooser = document.querySelector<HTMLInputElement>("#import-file");

async function importFile(file: File): Promise<HTMLElement> {
  try {
    const { drafts, attempts, lessons } = await request("POST /import", { body: file });
    const added = `Added ${plural(drafts, "draft")}, ${plural(attempts, "attempt")} and ${plural(lessons, "lesson")}. `;
    return h("p", { class: "notice good" }, added, h("a", { href: "/progress" }, "Show them"));
  } catch (error) {
    return h("p", { class: "notice bad" }, `${file.name}: ${messageOf(error)}`);
  }
}

onClick("#import", () => chooser?.click());
chooser?.addEventListener("change", async () => {
  const file = chooser.files?.[0];
  if (file) fill(find("#import-result"), await importFile(file));
  chooser.value = "";
});
