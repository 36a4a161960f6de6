import { find } from "../lib/dom";

const folded = (text: string) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().trim();

/** Hides the rows of page whose name does not match the search box. */
export function filterLearners(page: Document): void {
  const sought = folded(document.querySelector<HTMLInputElement>("#find")?.value ?? "");
  for (const row of page.querySelectorAll<HTMLTableRowElement>("#learners tbody tr")) {
    row.hidden = sought !== "" && !folded(row.cells[0]?.textContent ?? "").includes(sought);
  }
}

/** Names the exercise under the pointer, and opens the learner's work on it at a click. */
export function setUpBoard(learners: HTMLElement): void {
  find("#find").addEventListener("input", () => filterLearners(document));

  const cellAt = ({ target, clientX }: MouseEvent) => {
    const cells = target instanceof Element && target.closest(".cells");
    if (!cells) return undefined;
    const columns = (learners.dataset.columns ?? "").split("\n");
    const { left, width } = cells.getBoundingClientRect();
    const index = Math.floor(((clientX - left) / width) * columns.length);
    const [id, ...title] = (columns[index] ?? "").split(" ");
    return { id, label: `${index + 1}. ${title.join(" ")}`, link: cells.closest("tr")?.querySelector("a") };
  };
  // The title goes on the card, which an update leaves alone.
  const card = learners.parentElement ?? learners;
  learners.addEventListener("mousemove", (event) => {
    card.title = cellAt(event)?.label ?? "";
  });
  learners.addEventListener("click", (event) => {
    const cell = cellAt(event);
    if (cell?.link) location.href = `${cell.link.href}?exercise=${cell.id}`;
  });
}
