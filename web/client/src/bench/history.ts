import type { Files } from "../editor/types";
import { button, fill, h } from "../lib/dom";
import { attempt, messageOf, request } from "../lib/http";
import { listed, moment } from "../lib/words";
import type { Beside } from "./beside";
import type { Desk } from "./desk";
import { replaceOnServer } from "./undo";

interface Version {
  id: number;
  created_at: string;
  /** The files in which it is not the draft. */
  differs: string[];
}

export interface History {
  attempts: (Version & { status: string; passed: number; checks: number })[];
  snapshots: (Version & { reason: string })[];
}

interface Row extends Version {
  route: string;
  what: string;
}

const reasons: Record<string, string> = {
  conflict: "Set aside, in place of saving it",
  reset: "Before a reset",
  restore: "Before a restore",
  import: "Before an import",
  console: "Before the console changed a file",
};

function rowsOf({ attempts, snapshots }: History): Row[] {
  const checks = attempts.map(({ status, passed, checks, ...version }) => {
    const outcome = status === "failed" ? `${passed} of ${checks} goals` : status.replace("_", " ");
    const what = `${status === "passed" ? "✓" : "✗"} Check: ${outcome}`;
    return { ...version, route: `/attempts/${version.id}`, what };
  });
  const kept = snapshots.map(({ reason, ...version }) => ({
    ...version,
    route: `/snapshots/${version.id}`,
    what: reasons[reason] ?? "Before it was replaced",
  }));
  return [...checks, ...kept].sort((a, b) => Date.parse(b.created_at) - Date.parse(a.created_at));
}

function drawRow(desk: Desk, beside: Beside, { route, created_at, what, differs }: Row): HTMLElement {
  const compare = attempt(async () => {
    beside.show(moment(created_at), (await request<{ files: Files }>("GET", desk.data.path + route)).files);
  });
  const restore = attempt(() => replaceOnServer(desk, "Restored.", `${route}/restore`));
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
export function wireHistory(host: HTMLElement, desk: Desk, beside: Beside): void {
  let shown = "";
  let asked = 0;
  const draw = (history: History) => {
    // A button that is replaced between press and release loses the click.
    if (JSON.stringify(history) === shown) return;
    shown = JSON.stringify(history);
    const focused = host.contains(document.activeElement);
    const rows = rowsOf(history).map((row) => drawRow(desk, beside, row));
    const nothing = "Nothing yet. Whatever you check, reset or replace is kept here.";
    fill(host, rows.length ? h("ul", { class: "history" }, rows) : h("p", { class: "empty" }, nothing));
    if (focused) host.focus();
  };
  const refresh = async () => {
    if (host.hidden) return;
    const turn = ++asked;
    try {
      const history = await request<History>("GET", `${desk.data.path}/history`);
      if (turn === asked) draw(history);
    } catch (error) {
      shown = "";
      fill(host, h("p", { class: "notice warn" }, messageOf(error)));
    }
  };
  host.addEventListener("open", refresh);
  desk.addEventListener("stored", refresh);
  addEventListener("focus", refresh);
}
