// Loaded by every page, before it is drawn, so that the chosen theme never flashes.
import "../styles/tokens.css";
import "../styles/base.css";
import "../styles/layout.css";
import "../styles/controls.css";
import "../styles/prose.css";
import "../styles/course.css";
import "../styles/reference.css";
import { recall, remember } from "../lib/storage";

const root = document.documentElement;
const systemDark = matchMedia("(prefers-color-scheme: dark)");

function applyTheme(): void {
  root.dataset.theme = recall<string>("theme") ?? (systemDark.matches ? "dark" : "light");
}

applyTheme();
systemDark.addEventListener("change", applyTheme);

// The second half of a double click is no new press, whichever button is under the pointer by then.
addEventListener(
  "click",
  (event) => {
    if (event.detail < 2 || !(event.target instanceof Element) || !event.target.closest("button")) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  },
  true,
);

document.addEventListener("click", ({ target }) => {
  if (!(target instanceof Element)) return;
  if (target.closest("#theme")) {
    root.dataset.theme = root.dataset.theme === "dark" ? "light" : "dark";
    remember("theme", root.dataset.theme);
  }
  if (target.closest("[data-print]")) print();
});

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});
