import { find } from "./dom";

/** Closes a menu on any click outside its summary, and on Escape. */
export function wireMenu(menu: HTMLDetailsElement): void {
  const summary = find("summary", menu);
  const close = () => {
    if (menu.contains(document.activeElement)) summary.focus();
    menu.open = false;
  };
  const closeIfOutside = ({ target }: Event) => {
    if (!summary.contains(target as Node)) close();
  };
  // In the capture phase, so that a dialog opened by an item gives the focus back to the menu.
  document.addEventListener("click", closeIfOutside, { capture: true });
  menu.addEventListener("keydown", ({ key }) => {
    if (key === "Escape") close();
  });
}
