import type { AttemptRow, History, SnapshotRow } from "../generated/api";
import type { Reason } from "../generated/store";
import { button, fill, h } from "../lib/dom";
import { attempt, messageOf, request } from "../lib/http";
import { listed, moment } from "../lib/words";
import type { FileEditor } from "./file-editor";
import type { SideView } from "./side-view";
import { replaceOnServer } from "./undo";

interface Row {
  kind: "attempts" | "snapshots";
  version: AttemptRow | SnapshotRow;
  what: string;
}

const reasons: Record<Reason, string> = {
  conflict: "Set aside, in place of saving it",
  reset: "Before a reset",
  restore: "Before a restore",
  import: "Before an import",
  console: "Before the console changed a file",
  replaced: "Before it was replaced",
};

function attemptRow(version: AttemptRow): Row {
  const { status, passed, checks } = version;
  const outcome = status === "failed" ? `${passed} of ${checks} goals` : status.replace("_", " ");
  return { kind: "attempts", version, what: `${status === "passed" ? "✓" : "✗"} Check: ${outcome}` };
}

function snapshotRow(version: SnapshotRow): Row {
  // An imported snapshot can give any reason.
  return { kind: "snapshots", version, what: reasons[version.reason] ?? reasons.replaced };
}

function rowsOf({ attempts, snapshots }: History): Row[] {
  const rows = [...attempts.map(attemptRow), ...snapshots.map(snapshotRow)];
  return rows.sort((a, b) => Date.parse(b.version.created_at) - Date.parse(a.version.created_at));
}

function drawRow(editor: FileEditor, sideView: SideView, { kind, version, what }: Row): HTMLElement {
  const { id = 0, created_at, differs } = version;
  const place = { workspace: editor.data.path, n: id };
  const compare = attempt(async () => {
    const { files = {} } = await request(`GET {workspace}/${kind}/:n`, place);
    sideView.show(moment(created_at), files);
  });
  const restore = attempt(() =>
    replaceOnServer(editor, "Restored.", (body) => request(`POST {workspace}/${kind}/:n/restore`, { ...place, body })),
  );
  const difference = differs.length > 0 ? `Differs in ${listed(differs)}` : "The same as your files";
  return h(
    "li",
    { class: "row" },
    h("span", { class: "what" }, what, h("span", { class: "differs muted" }, difference)),
    h("span", { class: "muted" }, moment(created_at)),
    button("Compare", compare, { class: "button quiet small" }),
    button("Restore", restore, { class: "button small" }),
  );
}

/** Lists every attempt and every text that was replaced, to compare or to restore, and keeps the list true while it is open. */
export function wireHistory(host: HTMLElement, editor: FileEditor, sideView: SideView): void {
  let shown = "";
  let requests = 0;
  const draw = (history: History) => {
    // A button that is replaced between press and release loses the click.
    if (JSON.stringify(history) === shown) return;
    shown = JSON.stringify(history);
    const focused = host.contains(document.activeElement);
    const rows = rowsOf(history).map((row) => drawRow(editor, sideView, row));
    const nothing = "Nothing yet. Whatever you check, reset or replace is kept here.";
    fill(host, rows.length ? h("ul", { class: "history" }, rows) : h("p", { class: "empty" }, nothing));
    if (focused) host.focus();
  };
  const refresh = async () => {
    if (host.hidden) return;
    requests += 1;
    const number = requests;
    try {
      const history = await request("GET {workspace}/history", { workspace: editor.data.path });
      if (number === requests) draw(history);
    } catch (error) {
      shown = "";
      fill(host, h("p", { class: "notice warn" }, messageOf(error)));
    }
  };
  host.addEventListener("open", refresh);
  editor.addEventListener("stored", refresh);
  addEventListener("focus", refresh);
}
