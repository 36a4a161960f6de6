import "../styles/exercise.css";
import type { WorkspaceData } from "../generated/learn";
import type { Verdict } from "../generated/verdict";
import { ask } from "../lib/dialog";
import { button, fill, fillWithCourseHTML, find, h, onClick } from "../lib/dom";
import { type Files, sameFiles } from "../lib/files";
import { attempt, messageOf, request } from "../lib/http";
import type { Source } from "../workspace/picture-panels";
import { openWorkspace, type Workspace } from "../workspace/workspace";
import { markGoals, wireHints } from "./goals";
import { drawResult } from "./result";
import { failures, headline, suspect } from "./verdict";

/** The exercise page: a workspace, with goals to check. */
export class Exercise {
  private readonly workspace: Workspace;
  private readonly id: string;
  private readonly checkButton = find("#check");
  /** The files of the verdict on show. */
  private checked?: Files;

  constructor(private readonly data: WorkspaceData) {
    this.workspace = openWorkspace(data);
    this.id = this.workspace.editor.id;
    this.workspace.panels.show("result");
    this.workspace.editor.addEventListener("change", () => this.markAge());
    wireHints(this.id);
    onClick("#check", () => this.check());
    onClick(
      "#solution",
      attempt(() => this.showSolution()),
    );
    document.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      this.check();
    });
    if (/Mac|iPad|iPhone/.test(navigator.userAgent)) fill(find("kbd", this.checkButton), "⌘↵");
    if (data.attempted) attempt(() => this.showLastAttempt())();
  }

  private async check(): Promise<void> {
    if (this.checkButton.getAttribute("aria-disabled") === "true") return;
    this.checkButton.setAttribute("aria-disabled", "true");
    const { editor, panels } = this.workspace;
    const { files } = editor;
    const announcement = fill(find("#announcement"), "Checking.");
    try {
      // A draft that cannot be saved can still be checked, and the attempt keeps its files.
      await editor.draft.save().catch(() => {});
      const verdict = await request("POST /exercises/:id/check", { id: this.id, body: { files } });
      if (verdict.status === "passed") this.showPassed(verdict.debrief ?? "");
      this.show(verdict, files);
      this.workspace.picturePanels.turnToCheck();
      const first = failures(verdict)[0]?.message ?? verdict.diagnostics[0]?.summary ?? "";
      fill(announcement, `${headline(verdict)} ${first.replaceAll("`", "")}`);
    } catch (error) {
      const message = `Not checked. ${messageOf(error)}`;
      fill(panels.body("result"), h("p", { class: "notice warn" }, message));
      fill(announcement, message);
    }
    this.checkButton.removeAttribute("aria-disabled");
    panels.show("result");
    panels.body("result").scrollTop = 0;
    panels.body("result").scrollIntoView({ block: "nearest" });
  }

  private async showLastAttempt(): Promise<void> {
    const workspace = this.data.path;
    const { attempts } = await request("GET {workspace}/history", { workspace });
    const n = attempts[0]?.id;
    if (!n) return;
    const { verdict, files = {} } = await request("GET {workspace}/attempts/:n", { workspace, n });
    if (!verdict || this.checked) return;
    this.show(verdict, files);
    // The scenarios are played again, so they come after the verdict.
    const { runs } = await request("GET /exercises/:id/attempts/:n/runs", { id: this.id, n });
    if (this.checked === files) this.show({ ...verdict, runs }, files);
  }

  private show(verdict: Verdict, files: Files): void {
    const passed = verdict.status === "passed";
    const next = find<HTMLAnchorElement>("#next");
    const banner = h(
      "div",
      { id: "verdict", class: `verdict row ${passed ? "good" : "bad"}`, "data-status": verdict.status },
      h("strong", {}, passed && "✓ ", headline(verdict)),
      h("span", { class: "muted", id: "outdated" }, "You have changed the files since."),
      passed && [
        button("Read the debrief", () => find("#debrief").focus(), { class: "button small" }),
        h("a", { class: "button small primary", href: next.href }, next.textContent),
      ],
    );
    fill(this.workspace.panels.body("result"), banner, drawResult(this.workspace, verdict, files));
    markGoals(verdict);
    this.checked = files;
    this.markAge();
    this.workspace.picturePanels.fromCheck(() => this.pictures(verdict, files));
  }

  private markAge(): void {
    const note = document.querySelector<HTMLElement>("#outdated");
    if (note && this.checked) note.hidden = sameFiles(this.checked, this.workspace.editor.files);
  }

  private async pictures(verdict: Verdict, files: Files): Promise<Source[]> {
    const runs = verdict.runs ?? [];
    const sources: Source[] = [];
    for (const run of runs) {
      const { scenario, variant } = run;
      for (const { id: step, command } of run.steps ?? []) {
        const body = { files, scenario, variant, step };
        const { pictures } = await request("POST /exercises/:id/step", { id: this.id, body });
        const label = runs.length > 1 ? `${scenario}: ${step}` : step;
        sources.push({ label, command, pictures, suspect: suspect(verdict, run, step) });
      }
    }
    return sources;
  }

  private showPassed(debrief: string): void {
    this.data.solution_open = true;
    fillWithCourseHTML(find("#debrief .prose"), debrief);
    find("#passed").hidden = false;
    find("#debrief").hidden = false;
    find("#brief").scrollTo({ top: find("#goals").offsetTop - 60, behavior: "auto" });
  }

  private async showSolution(): Promise<void> {
    const isOpen = this.data.solution_open;
    if (!isOpen) {
      const warning = "It opens beside your files, which stay as they are. Your progress records that you looked.";
      const confirmed = await ask("Show the solution?", warning, "Show it");
      if (!confirmed) return;
    }
    const route = isOpen ? "GET /exercises/:id/solution" : "POST /exercises/:id/solution";
    const { files } = await request(route, { id: this.id });
    this.data.solution_open = true;
    this.workspace.sideView.show("Solution", files);
  }
}
