import { plainEditor } from "../editor/plain";
import { RichEditor } from "../editor/rich";
import type { TextEditor, TextEditorOwner } from "../editor/text-editor";
import type { WorkspaceData } from "../generated/learn";
import type { Problem } from "../generated/protocol";
import { button, type Child, fill, find, h, toast } from "../lib/dom";
import { copyFiles, type Files } from "../lib/files";
import { request } from "../lib/http";
import { recall, remember } from "../lib/storage";
import { arrowKeys, markSelected } from "../lib/tabs";
import { plural } from "../lib/words";
import { Draft } from "./draft";
import { showKept, showSaveStatus } from "./save-status";

const lintPause = 500;

/**
 * The file tabs and the editor, over a draft. It fires "change" when the text or the open file changes,
 * and "stored" when the server's draft or history may have.
 */
export class FileEditor extends EventTarget {
  readonly draft: Draft;
  open = "";
  /** The files that only the lab has. A file of the same name here would replace one. */
  labFiles: string[] = [];
  plain = recall<boolean>("plain-editor") ?? false;
  private textEditor: TextEditor;
  private problems: Problem[] = [];
  private lintTimer = 0;

  constructor(readonly data: WorkspaceData) {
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
    this.textEditor = this.mount();
    find("#file-tabs").addEventListener("keydown", arrowKeys);
    this.refresh();
    this.draft.recover();
  }

  /** The exercise's id, or "playground". */
  get id(): string {
    return this.data.path.split("/").at(-1) ?? "";
  }

  get files(): Files {
    return this.draft.files;
  }

  readOnly(name: string): boolean {
    return this.data.read_only?.includes(name) ?? false;
  }

  newTextEditor(owner: Omit<TextEditorOwner, "files">): TextEditor {
    const full = { ...owner, files: () => this.files };
    return this.plain ? plainEditor(full) : new RichEditor(full);
  }

  usePlain(plain: boolean): void {
    this.plain = plain;
    remember("plain-editor", plain);
    this.textEditor.destroy();
    this.textEditor = this.mount();
    this.show(this.open);
  }

  /** Changes one file, as typing would. */
  write(name: string, text: string): void {
    this.draft.edit({ ...this.files, [name]: text });
    this.refresh(name);
  }

  goTo(name: string, line?: number): void {
    this.show(name);
    this.textEditor.focus(line);
  }

  /** A link to a place in the files, or nothing if there is no such file. */
  link(file: string, line: number): HTMLElement | undefined {
    if (!Object.hasOwn(this.files, file)) return undefined;
    return button(line ? `${file}:${line}` : file, () => this.goTo(file, line), { class: "link-button place" });
  }

  private mount(): TextEditor {
    const textEditor = this.newTextEditor({
      label: "Contents of",
      edited: (text) => {
        if (this.files[this.open]?.includes("\r")) toast(`The editor has changed the line ends of ${this.open} to LF.`);
        this.draft.edit({ ...this.files, [this.open]: text });
        this.lintSoon();
        this.dispatchEvent(new Event("change"));
      },
    });
    find("#editor").append(textEditor.element);
    return textEditor;
  }

  private refresh(name = this.open): void {
    this.lintSoon();
    this.show(name);
  }

  /** The learner's own files come first, and among them the one that they are likeliest to edit. */
  private names(): string[] {
    const rank = (name: string) => {
      if (this.readOnly(name)) return 3;
      if (name === this.data.runbook) return 0;
      return name === "main.tf" ? 1 : 2;
    };
    return Object.keys(this.files).sort((a, b) => rank(a) - rank(b) || a.localeCompare(b));
  }

  private show(name: string): void {
    this.open = Object.hasOwn(this.files, name) ? name : (this.names()[0] ?? "main.tf");
    this.textEditor.show(this.open, this.files[this.open] ?? "", this.readOnly(this.open));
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
      const answer = await request("POST /editor/lint", { body: { files } }).catch(() => undefined);
      if (!answer || files !== this.files) return;
      this.problems = answer.problems;
      this.showProblems();
    }, lintPause);
  }

  private showProblems(): void {
    const here = this.problems.filter(({ file }) => file === this.open);
    this.textEditor.underline(here);
    this.drawTabs();
    const ordered = [...here, ...this.problems];
    const first = ordered.find(({ severity }) => severity === "error") ?? ordered[0];
    fill(find("#problems"), first && this.describe(first));
  }

  /** The status line: one problem, and how many more there are. */
  private describe({ severity, file, line, summary, detail }: Problem): Child {
    const others = this.problems.length - 1;
    const words = [
      ` ${summary}`,
      others > 0 && ` (and ${plural(others, "other")})`,
      detail && h("span", { class: "muted" }, ` · ${detail}`),
    ];
    return [
      h("strong", { class: severity === "error" ? "line bad" : "line warn" }, `${severity} `),
      this.link(file, line),
      h("span", { title: detail }, words),
    ];
  }
}
