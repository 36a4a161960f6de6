import { plainSurface } from "../editor/plain";
import { RichSurface } from "../editor/rich";
import type { Files, Problem, Surface, SurfaceOwner } from "../editor/types";
import { button, fill, find, h, toast } from "../lib/dom";
import { request } from "../lib/http";
import { recall, remember } from "../lib/storage";
import { arrowKeys, markSelected } from "../lib/tabs";
import { plural } from "../lib/words";
import { Draft, type Saved } from "./draft";
import { copyFiles } from "./files";
import { showKept, showSaveStatus } from "./save-status";

/** What the server tells every page that has an editor. */
export interface BenchData {
  /** The workspace's place in the API. */
  path: string;
  /** Tells learners apart who share a browser. */
  owner: string;
  draft: Saved;
  read_only: string[] | null;
  runbook?: string;
}

const lintPause = 500;

/**
 * The file tabs and the editor, over a draft. It fires "change" when the text or the open file changes,
 * and "stored" when the server's draft or history may have.
 */
export class Desk extends EventTarget {
  readonly draft: Draft;
  open = "";
  /** The files that only the lab has. A file of the same name here would replace one. */
  labFiles: string[] = [];
  plain = recall<boolean>("plain-editor") ?? false;
  private surface: Surface;
  private problems: Problem[] = [];
  private lintTimer = 0;

  constructor(readonly data: BenchData) {
    super();
    const fixed = copyFiles({}, data.draft.files, data.read_only ?? []);
    this.draft = new Draft(data.path, data.owner, data.draft, fixed, {
      status: (status) => {
        showSaveStatus(status, this.draft);
        if (status.kind === "saved" || status.kind === "conflict") this.dispatchEvent(new Event("stored"));
      },
      replaced: () => {
        this.refresh();
        this.dispatchEvent(new Event("stored"));
      },
      kept: (why) => {
        showKept(why);
        this.dispatchEvent(new Event("stored"));
      },
    });
    this.surface = this.mount();
    find("#file-tabs").addEventListener("keydown", arrowKeys);
    this.refresh();
    this.draft.recover();
  }

  get files(): Files {
    return this.draft.files;
  }

  readOnly(name: string): boolean {
    return this.data.read_only?.includes(name) ?? false;
  }

  newSurface(owner: Omit<SurfaceOwner, "files">): Surface {
    const full = { ...owner, files: () => this.files };
    return this.plain ? plainSurface(full) : new RichSurface(full);
  }

  usePlain(plain: boolean): void {
    this.plain = plain;
    remember("plain-editor", plain);
    this.surface.destroy();
    this.surface = this.mount();
    this.show(this.open);
  }

  /** Changes one file, as typing would. */
  write(name: string, text: string): void {
    this.draft.edit({ ...this.files, [name]: text });
    this.refresh(name);
  }

  goTo(name: string, line?: number): void {
    this.show(name);
    this.surface.focus(line);
  }

  /** A link to a place in the files, or nothing if there is no such file. */
  link(file: string, line: number): HTMLElement | undefined {
    if (!Object.hasOwn(this.files, file)) return undefined;
    return button(line ? `${file}:${line}` : file, () => this.goTo(file, line), { class: "link-button place" });
  }

  private mount(): Surface {
    const surface = this.newSurface({
      label: "Contents of",
      edited: (text) => {
        if (this.files[this.open]?.includes("\r")) toast(`The editor has changed the line ends of ${this.open} to LF.`);
        this.draft.edit({ ...this.files, [this.open]: text });
        this.lintSoon();
        this.dispatchEvent(new Event("change"));
      },
    });
    find("#editor").append(surface.element);
    return surface;
  }

  private refresh(name = this.open): void {
    this.lintSoon();
    this.show(name);
  }

  /** The learner's own files come first, and among them the one that they are likeliest to edit. */
  private names(): string[] {
    const rank = (name: string) => {
      if (this.readOnly(name)) return 3;
      return name === this.data.runbook ? 0 : name === "main.tf" ? 1 : 2;
    };
    return Object.keys(this.files).sort((a, b) => rank(a) - rank(b) || a.localeCompare(b));
  }

  private show(name: string): void {
    this.open = Object.hasOwn(this.files, name) ? name : (this.names()[0] ?? "main.tf");
    this.surface.show(this.open, this.files[this.open] ?? "", this.readOnly(this.open));
    this.showProblems();
    const tab = find("#file-tabs [aria-selected=true]");
    find("#file-tabs").scrollTop = tab.offsetTop - tab.offsetHeight;
    this.dispatchEvent(new Event("change"));
  }

  private drawTabs(): void {
    const list = find("#file-tabs");
    const focused = list.contains(document.activeElement);
    const tabs = [...new Set([...this.names(), this.open])].map((name) => {
      const faulty = this.problems.some(({ file, severity }) => file === name && severity === "error");
      const label = [
        name,
        this.readOnly(name) && h("span", { class: "tab-note" }, " read-only"),
        faulty && h("span", { class: "line bad", role: "img", "aria-label": "has errors" }, " ✗"),
      ];
      const tab = button(label, () => this.show(name), { role: "tab", class: "tab", "aria-controls": "editor" });
      markSelected(tab, name === this.open);
      return tab;
    });
    // A tab that is replaced between press and release loses the click.
    if (list.innerHTML === tabs.map((tab) => tab.outerHTML).join("")) return;
    fill(list, tabs);
    if (focused) find("[aria-selected=true]", list).focus();
  }

  private lintSoon(): void {
    this.problems = this.problems.filter(({ file }) => file !== this.open);
    clearTimeout(this.lintTimer);
    this.lintTimer = setTimeout(async () => {
      const { files } = this;
      // The save status already says when the server is away.
      const answer = await request<{ problems: Problem[] }>("POST", "/editor/lint", { files }).catch(() => undefined);
      if (!answer || files !== this.files) return;
      this.problems = answer.problems;
      this.showProblems();
    }, lintPause);
  }

  private showProblems(): void {
    const here = this.problems.filter(({ file }) => file === this.open);
    this.surface.underline(here);
    this.drawTabs();
    const ordered = [...here, ...this.problems];
    const first = ordered.find(({ severity }) => severity === "error") ?? ordered[0];
    const others = this.problems.length - 1;
    fill(
      find("#problems"),
      first && [
        h("strong", { class: first.severity === "error" ? "line bad" : "line warn" }, `${first.severity} `),
        this.link(first.file, first.line),
        h(
          "span",
          { title: first.detail },
          ` ${first.summary}`,
          others > 0 && ` (and ${plural(others, "other")})`,
          first.detail && h("span", { class: "muted" }, ` · ${first.detail}`),
        ),
      ],
    );
  }
}
