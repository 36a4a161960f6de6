import type { TextEditor } from "../editor/text-editor";
import { button, fill, find, h } from "../lib/dom";
import type { Files } from "../lib/files";
import type { FileEditor } from "./file-editor";

/** Shows other files, read-only, next to the learner's: the solution, or an earlier version. */
export class SideView {
  private readonly host = find("#side-view");
  private readonly chooser = h("select", { "aria-label": "File to compare" });
  private files: Files = {};
  private textEditor?: TextEditor;
  private followed = "";
  private comparing = true;

  constructor(private readonly editor: FileEditor) {
    editor.addEventListener("change", () => this.draw());
    this.chooser.addEventListener("change", () => {
      if (Object.hasOwn(editor.files, this.chooser.value)) editor.goTo(this.chooser.value);
      this.draw();
    });
  }

  /** Shows a file that has no counterpart in the editor. */
  read(title: string, name: string, text: string): void {
    this.show(title, { [name]: text }, false);
  }

  show(title: string, files: Files, comparing = true): void {
    this.textEditor?.destroy();
    this.files = files;
    this.comparing = comparing;
    this.textEditor = this.editor.newTextEditor({ label: `${title}:`, edited() {} });
    const changed = Object.keys(files).filter((name) => comparing && files[name] !== this.editor.files[name]);
    const options = Object.keys(files).map((name) =>
      h("option", { value: name }, name, changed.includes(name) && " (differs)"),
    );
    fill(this.chooser, options);
    const close = button("Close", () => this.close(), { class: "button quiet small" });
    fill(this.host, h("header", {}, h("strong", {}, title), this.chooser, close), this.textEditor.element);
    this.host.hidden = false;
    const first = changed.includes(this.editor.open) ? this.editor.open : (changed[0] ?? this.editor.open);
    if (Object.hasOwn(this.editor.files, first)) this.editor.goTo(first);
    this.followed = this.editor.open;
    if (Object.hasOwn(files, first)) this.chooser.value = first;
    this.draw();
    this.textEditor.focus();
  }

  private close(): void {
    this.textEditor?.destroy();
    this.textEditor = undefined;
    this.host.hidden = true;
    this.editor.goTo(this.editor.open);
  }

  private draw(): void {
    const { open, files } = this.editor;
    if (open !== this.followed && Object.hasOwn(this.files, open)) this.chooser.value = open;
    this.followed = open;
    const name = this.chooser.value;
    this.textEditor?.show(name, this.files[name] ?? "", true);
    if (this.comparing) this.textEditor?.compare(files[name] ?? "");
  }
}
