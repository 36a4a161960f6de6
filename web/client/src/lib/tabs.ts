/** Gives a tab list the arrow keys. Moving to a tab clicks it. */
export function arrowKeys(event: Event): void {
  if (!(event instanceof KeyboardEvent) || !(event.currentTarget instanceof HTMLElement)) return;
  const list = event.currentTarget;
  const tabs = [...list.querySelectorAll<HTMLElement>("[role=tab]:not([hidden])")];
  const at = tabs.indexOf(event.target as HTMLElement);
  const targets: Record<string, number> = { ArrowLeft: at - 1, ArrowRight: (at + 1) % tabs.length, Home: 0, End: -1 };
  const to = targets[event.key];
  if (to === undefined) return;
  event.preventDefault();
  tabs.at(to)?.click();
  list.querySelector<HTMLElement>("[aria-selected=true]")?.focus();
}

export function markSelected(tab: HTMLElement, selected: boolean): void {
  tab.setAttribute("aria-selected", String(selected));
  tab.tabIndex = selected ? 0 : -1;
}
