import { find } from "../lib/dom";
import { recall, remember } from "../lib/storage";
import { arrowKeys, markSelected } from "../lib/tabs";

/** The tabs under the editor. A panel hears an "open" event whenever it is shown. */
export class Panels {
  open = "";
  private readonly tabs = [...document.querySelectorAll<HTMLElement>("#panel-tabs [role=tab]")];

  constructor() {
    find("#panel-tabs").addEventListener("keydown", arrowKeys);
    for (const tab of this.tabs) tab.addEventListener("click", () => this.show(tab.dataset.panel ?? ""));
    wireDivider(find("#divider"), find("#workspace"));
  }

  has(name: string): boolean {
    return this.tabs.some((tab) => tab.dataset.panel === name);
  }

  body(name: string): HTMLElement {
    return find(`#panel-${name}`);
  }

  show(name: string): void {
    this.open = name;
    for (const tab of this.tabs) {
      markSelected(tab, tab.dataset.panel === name);
      this.body(tab.dataset.panel ?? "").hidden = tab.dataset.panel !== name;
    }
    this.body(name).dispatchEvent(new Event("open"));
  }
}

/** Lets the pointer or the arrow keys share the height between the editor and the panels. */
function wireDivider(divider: HTMLElement, workspace: HTMLElement): void {
  let share = 0;
  const resize = (percent: number) => {
    share = Math.round(Math.min(85, Math.max(15, percent)));
    workspace.style.setProperty("--editor-share", `${share}%`);
    divider.setAttribute("aria-valuenow", String(share));
    remember("editor-share", share);
  };
  resize(recall<number>("editor-share") ?? 54);
  divider.addEventListener("pointerdown", (event) => divider.setPointerCapture(event.pointerId));
  divider.addEventListener("pointermove", (event) => {
    const { top, height } = workspace.getBoundingClientRect();
    if (divider.hasPointerCapture(event.pointerId)) resize((100 * (event.clientY - top)) / height);
  });
  divider.addEventListener("keydown", ({ key }) => {
    if (key === "ArrowUp") resize(share - 5);
    if (key === "ArrowDown") resize(share + 5);
  });
}
