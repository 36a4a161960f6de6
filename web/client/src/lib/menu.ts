import { find } from "./dom";

/** Closes a menu on any click outside its summary, and on Escape. */
export function wireMenu(menu: HTMLDetailsElement): void {
  const close = () => {
    if (menu.contains(document.activeElement)) find("summary", menu).focus();
    menu.open = false;
  };
  // In the capture phase, so that a dialog opened by an item gives the focus back to the menu.
  document.addEventListener("click", ({ target }) => !find("summary", menu).contains(target as Node) && close(), true);
  menu.addEventListener("keydown", ({ key }) => key === "Escape" && close());
}
