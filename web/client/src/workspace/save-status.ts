import { button, fill, find, h, toast } from "../lib/dom";
import { attempt } from "../lib/http";
import type { Draft, KeptBy, SaveStatus } from "./draft";

const labels = { saved: "Saved", saving: "Saving…", conflict: "Not saved", failed: "Not saved" };
let shown = "";

function warning(key: string, ...content: (Node | string | false)[]): void {
  // Writing the same alert again would have a screen reader repeat it.
  if (key === shown) return;
  shown = key;
  fill(find("#save-notice"), key && h("div", { class: "notice warn row" }, content));
}

const keptNotes: Record<KeptBy, string> = {
  typing: "That edit dropped most of a file. The earlier text is in History.",
  console: "The command changed your files. The earlier text is in History.",
  choice: "The version that you left is in History.",
  recovery: "Unsaved text from another visit is in History.",
};

export function showKept(why: KeptBy): void {
  toast(keptNotes[why]);
}

/** Shows how saving stands, and what the learner can do when it has not worked. */
export function showSaveStatus(status: SaveStatus, draft: Draft): void {
  const label = fill(find("#save-status"), labels[status.kind]);
  label.dataset.status = status.kind;
  if (status.kind === "saved") warning("");
  if (status.kind === "conflict") {
    const choose = (choice: "mine" | "theirs") => attempt(() => draft.resolve(choice));
    warning(
      "conflict",
      h("span", {}, "Newer work was saved by another tab or a command. The version you leave stays in History."),
      button("Load the newer work", choose("theirs"), { class: "button small", id: "load-newer" }),
      button("Keep this version", choose("mine"), { class: "button small", id: "keep-mine" }),
    );
  }
  if (status.kind === "failed") {
    const keeping = status.kept ? "Your text is kept in this browser" : "Keep this tab open: your text is only here";
    const text = `${status.error.message} ${keeping}, and is saved as soon as that is possible.`;
    const rejoin = status.error.status === 401 && h("a", { href: "/join", target: "_blank" }, "Join again");
    warning(text, h("span", {}, text), rejoin);
  }
}
