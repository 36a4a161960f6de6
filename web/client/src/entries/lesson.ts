import "../styles/lesson.css";
import type { Graph, Set as Pictures } from "../generated/picture";
import { fill, find, h } from "../lib/dom";
import { request } from "../lib/http";
import { drawPicture, inWords, type PictureKind } from "../pictures/draw";
import { drawGraph } from "../pictures/graph";
import { coloured } from "../pictures/output";

const all = <E extends HTMLElement>(selector: string) => [...document.querySelectorAll<E>(selector)];
const maxWidth = find("article").clientWidth - 34;

function drawExamples(): void {
  for (const output of all(".example samp")) {
    const trimmed = output.textContent?.replace(/^\n+|\s+$/g, "") ?? "";
    fill(output, coloured(trimmed));
  }
  for (const host of all("[data-pictures]")) {
    const pictures: Pictures = JSON.parse(host.dataset.pictures ?? "");
    const kinds = Object.keys(pictures) as PictureKind[];
    host.append(...kinds.map((kind) => drawPicture(pictures, kind, maxWidth)));
  }
  for (const figure of all("[data-graph]")) {
    const graph: Graph = JSON.parse(figure.dataset.graph ?? "");
    const drawing = drawGraph(graph, figure.textContent?.trim() ?? "", maxWidth, "down" in figure.dataset);
    figure.prepend(h("div", { class: "picture" }, drawing, inWords(graph.text)));
  }
}

function revealAnswer(question: HTMLFormElement): void {
  const right = question.querySelector(":checked[data-correct]") !== null;
  find<HTMLFieldSetElement>("fieldset", question).disabled = true;
  find("button", question).hidden = true;
  const correct = find("label:has([data-correct])", question);
  const wrong = right ? null : find("label:has(:checked)", question);
  correct.append(h("span", { class: "badge good" }, "✓ what happens"));
  wrong?.append(h("span", { class: "badge bad" }, "✗ your prediction"));
  fill(find(".judgement", question), right ? "You predicted it." : "Not this time. Here is what happens.");
  const answer = find(".answer", question);
  answer.hidden = false;
  answer.focus({ preventScroll: true });
}

function followContents(): void {
  const links = all<HTMLAnchorElement>(".contents a");
  const top = (link: HTMLAnchorElement) =>
    document.getElementById(decodeURIComponent(link.hash.slice(1)))?.getBoundingClientRect().top ?? Infinity;
  const current = links.findLast((link) => top(link) < innerHeight / 3);
  for (const link of links) link.setAttribute("aria-current", String(link === current));
}

/** Goes to a link's target again, once drawing has pushed it down. After a reload or Back, the reader's own place stands. */
function returnToTarget(): void {
  const [arrival] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  if (arrival?.type === "navigate") document.getElementById(location.hash.slice(1))?.scrollIntoView();
}

drawExamples();
returnToTarget();
for (const question of all<HTMLFormElement>(".question")) {
  question.addEventListener("submit", (event) => {
    event.preventDefault();
    revealAnswer(question);
  });
}
addEventListener("scroll", followContents, { passive: true });

// A lesson counts as read when its end comes into view. If that is not recorded, the next sight of it tries again.
const endObserver = new IntersectionObserver((entries) => {
  if (!entries.some(({ isIntersecting }) => isIntersecting)) return;
  const id = find("[data-lesson]").dataset.lesson ?? "";
  request("POST /lessons/:id/read", { id })
    .then(() => endObserver.disconnect())
    .catch(() => {});
});
endObserver.observe(find("#lesson-end"));
