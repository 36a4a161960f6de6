import "../styles/exercise.css";
import { type Bench, openBench } from "../bench/bench";
import type { BenchData } from "../bench/desk";
import { sameFiles } from "../bench/files";
import type { Source } from "../bench/gallery";
import type { History } from "../bench/history";
import type { Files } from "../editor/types";
import { ask } from "../lib/dialog";
import { button, fill, fillWithCourseHTML, find, h, onClick } from "../lib/dom";
import { attempt, messageOf, request } from "../lib/http";
import type { Pictures } from "../pictures/types";
import { markGoals, wireHints } from "./goals";
import { drawResult } from "./result";
import { failures, headline, type Run, suspect, type Verdict } from "./verdict";

export interface ExerciseData extends BenchData {
  attempted: boolean;
  /** The learner has passed, or has asked for the solution before. */
  solution_open: boolean;
}

/** The exercise page: the bench, with goals to check. */
export class Exercise {
  private readonly bench: Bench;
  private readonly checkButton = find("#check");
  /** The files of the verdict on show. */
  private checked?: Files;

  constructor(private readonly data: ExerciseData) {
    this.bench = openBench(data);
    this.bench.panels.show("result");
    this.bench.desk.addEventListener("change", () => this.markAge());
    wireHints(data.path);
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
    const { desk, panels } = this.bench;
    const { files } = desk;
    const announcement = fill(find("#announcement"), "Checking.");
    try {
      // A draft that cannot be saved can still be checked, and the attempt keeps its files.
      await desk.draft.save().catch(() => {});
      const verdict = await request<Verdict & { debrief?: string }>("POST", `${this.data.path}/check`, { files });
      if (verdict.status === "passed") this.celebrate(verdict.debrief ?? "");
      this.show(verdict, files);
      this.bench.gallery.turnToCheck();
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
    const last = (await request<History>("GET", `${this.data.path}/history`)).attempts[0];
    if (!last) return;
    const route = `${this.data.path}/attempts/${last.id}`;
    const { verdict, files } = await request<{ verdict: Verdict; files: Files }>("GET", route);
    if (this.checked) return;
    this.show(verdict, files);
    // The story is played again, so it comes after the verdict.
    const { runs } = await request<{ runs: Run[] }>("GET", `${route}/runs`);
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
    fill(this.bench.panels.body("result"), banner, drawResult(this.bench, verdict, files));
    markGoals(verdict);
    this.checked = files;
    this.markAge();
    this.bench.gallery.fromCheck(() => this.pictures(verdict, files));
  }

  private markAge(): void {
    const note = document.querySelector<HTMLElement>("#outdated");
    if (note && this.checked) note.hidden = sameFiles(this.checked, this.bench.desk.files);
  }

  private async pictures(verdict: Verdict, files: Files): Promise<Source[]> {
    const { runs = [] } = verdict;
    const sources: Source[] = [];
    for (const run of runs) {
      const { scenario, variant } = run;
      for (const { id: step, command } of run.steps ?? []) {
        const body = { files, scenario, variant, step };
        const { pictures } = await request<{ pictures: Pictures }>("POST", `${this.data.path}/step`, body);
        const label = runs.length > 1 ? `${scenario}: ${step}` : step;
        sources.push({ label, command, pictures, suspect: suspect(verdict, run, step) });
      }
    }
    return sources;
  }

  private celebrate(debrief: string): void {
    this.data.solution_open = true;
    fillWithCourseHTML(find("#debrief .prose"), debrief);
    find("#passed").hidden = false;
    find("#debrief").hidden = false;
    find("#brief").scrollTo({ top: find("#goals").offsetTop - 60, behavior: "auto" });
  }

  private async showSolution(): Promise<void> {
    const warning = "It opens beside your files, which stay as they are. Your progress records that you looked.";
    if (!this.data.solution_open && !(await ask("Show the solution?", warning, "Show it"))) return;
    const method = this.data.solution_open ? "GET" : "POST";
    const { files } = await request<{ files: Files }>(method, `${this.data.path}/solution`);
    this.data.solution_open = true;
    this.bench.beside.show("Solution", files);
  }
}
