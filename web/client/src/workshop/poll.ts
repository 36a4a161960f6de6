/**
 * Calls refresh every so often while the page is in view, and at once when it comes back into view.
 * Pages poll because a browser allows six connections to a host, and each open stream would hold one.
 */
export async function poll(every: number, refresh: () => Promise<void>): Promise<never> {
  let wake = () => {};
  document.addEventListener("visibilitychange", () => wake());
  for (;;) {
    const due = new Promise<void>((resolve) => {
      wake = resolve;
      setTimeout(resolve, every);
    });
    if (!document.hidden) await refresh();
    await due;
  }
}
