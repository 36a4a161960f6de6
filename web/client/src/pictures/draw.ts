import "../styles/pictures.css";
import type { Set as Pictures } from "../generated/picture";
import { h } from "../lib/dom";
import { drawGraph } from "./graph";
import { drawPipeline, type RunCommand } from "./pipeline";
import { drawPlan } from "./plan";
import { drawTimeline } from "./timeline";
import { drawTraffic } from "./traffic";

export type PictureKind = keyof Pictures;

export function inWords(text: string[]): HTMLElement {
  const items = text.map((line) => h("li", {}, line));
  return h("details", { class: "in-words" }, h("summary", {}, "In words"), h("ul", {}, items));
}

/** Draws one of a run's pictures, with its text equivalent, in at most maxWidth pixels. */
export function drawPicture(
  pictures: Pictures,
  kind: PictureKind,
  maxWidth: number,
  runCommand?: RunCommand,
): HTMLElement {
  const { plan, graph, timeline, traffic, pipeline } = pictures;
  return h(
    "div",
    { class: "picture" },
    kind === "plan" && plan && drawPlan(plan),
    kind === "graph" && graph && [drawGraph(graph, "Dependency graph", maxWidth), inWords(graph.text)],
    kind === "timeline" && timeline && [drawTimeline(timeline), inWords(timeline.text)],
    kind === "traffic" && traffic && [drawTraffic(traffic), inWords(traffic.text)],
    kind === "pipeline" && pipeline && [drawPipeline(pipeline, maxWidth, runCommand), inWords(pipeline.text)],
  );
}
