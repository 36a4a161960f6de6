import type { Files, Surface } from "../editor/types";
import { button, fill, find, h } from "../lib/dom";
import type { Desk } from "./desk";

/** Shows other files, read-only, next to the learner's: the solution, or an earlier version. */
export class Beside {
  private readonly host = find("#beside");
  private readonly chooser = h("select", { "aria-label": "File to compare" });
  private files: Files = {};
  private surface?: Surface;
  private followed = "";
  private comparing = true;

  constructor(private readonly desk: Desk) {
    desk.addEventListener("change", () => this.draw());
    this.chooser.addEventListener("change", () => {
      if (Object.hasOwn(desk.files, this.chooser.value)) desk.goTo(this.chooser.value);
      this.draw();
    });
  }

  /** Shows a file that has no counterpart in the editor. */
  read(title: string, name: string, text: string): void {
    this.show(title, { [name]: text }, false);
  }

  show(title: string, files: Files, comparing = true): void {
    this.surface?.destroy();
    this.files = files;
    this.comparing = comparing;
    this.surface = this.desk.newSurface({ label: `${title}:`, edited() {} });
    const changed = Object.keys(files).filter((name) => comparing && files[name] !== this.desk.files[name]);
    const options = Object.keys(files).map((name) =>
      h("option", { value: name }, name, changed.includes(name) && " (differs)"),
    );
    fill(this.chooser, options);
    const close = button("Close", () => this.close(), { class: "button quiet small" });
    fill(this.host, h("header", {}, h("strong", {}, title), this.chooser, close), this.surface.element);
    this.host.hidden = false;
    const first = changed.includes(this.desk.open) ? this.desk.open : (changed[0] ?? this.desk.open);
    if (Object.hasOwn(this.desk.files, first)) this.desk.goTo(first);
    this.followed = this.desk.open;
    if (Object.hasOwn(files, first)) this.chooser.value = first;
    this.draw();
    this.surface.focus();
  }

  private close(): void {
    this.surface?.destroy();
    this.surface = undefined;
    this.host.hidden = true;
    this.desk.goTo(this.desk.open);
  }

  private draw(): void {
    const { open, files } = this.desk;
    if (open !== this.followed && Object.hasOwn(this.files, open)) this.chooser.value = open;
    this.followed = open;
    const name = this.chooser.value;
    this.surface?.show(name, this.files[name] ?? "", true);
    if (this.comparing) this.surface?.compare(files[name] ?? "");
  }
}
