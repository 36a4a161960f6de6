/** Starts a reloaded page at its top. Back still returns to where the reader was. */
export function reloadAtTop(): void {
  if (arrival() !== "reload") return;
  history.scrollRestoration = "manual";
  scrollTo(0, 0);
  addEventListener("pagehide", () => {
    history.scrollRestoration = "auto";
  });
}

/** Goes to a link's target again, once drawing has pushed it down. After a reload or Back, the reader's own place stands. */
export function returnToTarget(): void {
  if (arrival() === "navigate") document.getElementById(location.hash.slice(1))?.scrollIntoView();
}

function arrival(): NavigationTimingType | undefined {
  const [entry] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  return entry?.type;
}
