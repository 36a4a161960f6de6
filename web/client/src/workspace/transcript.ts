import type { ConsoleEntry } from "../generated/api";
import { fill, find, h } from "../lib/dom";
import { coloured } from "../pictures/output";

export function promptIn(dir: string | undefined): string {
  return dir ? `${dir} $` : "$";
}

/** What the console has printed. */
export class Transcript {
  private readonly log = find("#console-log");
  private readonly screen = find("#console-screen");

  constructor() {
    // The prompt stays in sight when the panel opens or changes size, as when a phone's keyboard appears.
    new ResizeObserver(() => this.scroll()).observe(this.screen);
  }

  set busy(busy: boolean) {
    this.log.setAttribute("aria-busy", String(busy));
    this.scroll();
  }

  clear(): void {
    fill(this.log);
  }

  add(entry: ConsoleEntry): HTMLElement {
    const element = this.rewrite(h("div"), entry);
    this.log.append(element);
    return element;
  }

  rewrite(element: HTMLElement, { command, output, exit, dir }: ConsoleEntry): HTMLElement {
    return fill(
      element,
      h("div", { class: "typed", "data-prompt": promptIn(dir) }, command),
      coloured(output, /(^|\s)--?no-color\b/.test(command)),
      exit !== 0 && h("div", { class: "line bad" }, `exit status ${exit}`),
    );
  }

  /** Drops the notes of failed tries, once a command has gone on. */
  dropAfter(element: HTMLElement): void {
    while (element.nextSibling) element.nextSibling.remove();
  }

  note(tone: "faint" | "warn", text: string): void {
    this.log.append(h("div", { class: `line ${tone}` }, text));
  }

  private scroll(): void {
    this.screen.scrollTop = this.screen.scrollHeight;
  }
}
