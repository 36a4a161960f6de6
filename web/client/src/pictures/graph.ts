import { Graph as Layout, layout } from "@dagrejs/dagre";
import type { Graph, Node as GraphNode } from "../generated/picture";
import { h, svg } from "../lib/dom";
import { statusText, toneOf } from "./status";

interface Point {
  x: number;
  y: number;
}

// Labels are set in a 12px monospaced font, so that their width is known without measuring.
const characterWidth = 7.3;
let drawn = 0;

function arrange(graph: Graph, rankdir: "LR" | "TB") {
  const arranged = new Layout();
  arranged.setGraph({ rankdir, nodesep: 16, ranksep: rankdir === "LR" ? 40 : 30, marginx: 4, marginy: 4 });
  for (const { id, label, status = "" } of graph.nodes) {
    const width = Math.max(label.length, status.length + 2) * characterWidth + 24;
    arranged.setNode(id, { width, height: status ? 46 : 34 });
  }
  // Dagre places a node's children last edge first.
  for (const { from, to, label } of (graph.edges ?? []).toReversed()) {
    arranged.setEdge(from, to, label ? { width: label.length * characterWidth, height: 16, labelpos: "c" } : {});
  }
  layout(arranged);
  return arranged;
}

function arrangeToFit(graph: Graph, maxWidth: number) {
  const across = arrange(graph, "LR");
  if (across.graph().width * 0.9 <= maxWidth) return across;
  const down = arrange(graph, "TB");
  return down.graph().width < across.graph().width ? down : across;
}

function curve(points: Point[]): string {
  const at = ({ x, y }: Point) => `${x} ${y}`;
  return points
    .map((point, index) => {
      const next = points[index + 1];
      if (index === 0) return `M${at(point)}`;
      if (!next) return `L${at(point)}`;
      return `Q${at(point)} ${at({ x: (point.x + next.x) / 2, y: (point.y + next.y) / 2 })}`;
    })
    .join("");
}

function box({ label, status }: GraphNode, { x, y, width, height }: Point & { width: number; height: number }) {
  return svg(
    "g",
    { class: `node ${toneOf(status)}`, transform: `translate(${x} ${y})` },
    svg("rect", { x: -width / 2, y: -height / 2, width, height, rx: 7 }),
    svg("text", { y: status ? -4 : 4 }, label),
    status && svg("text", { y: 13, class: "status" }, statusText(status)),
  );
}

/** Draws boxes and arrows: left to right where that fits, or else downward. */
export function drawGraph(graph: Graph, name: string, maxWidth: number, downward = false): HTMLElement {
  if (graph.nodes.length === 0) return h("p", { class: "muted" }, "There is too much here to draw.");
  const arranged = downward ? arrange(graph, "TB") : arrangeToFit(graph, maxWidth);
  const { width, height } = arranged.graph();
  const arrow = `arrow-${drawn}`;
  drawn += 1;
  const edges = (graph.edges ?? []).map(({ from, to, label }) => {
    const edge = arranged.edge(from, to);
    return [
      svg("path", { class: "edge", d: curve(edge.points), "marker-end": `url(#${arrow})` }),
      label && svg("text", { class: "edge-label", x: edge.x, y: edge.y + 4 }, label),
    ];
  });
  const drawing = svg(
    "svg",
    { class: "graph", width, height, viewBox: `0 0 ${width} ${height}`, "aria-hidden": "true" },
    svg(
      "marker",
      { id: arrow, viewBox: "0 0 8 8", refX: 8, refY: 4, markerWidth: 6, markerHeight: 6, orient: "auto" },
      svg("path", { d: "M0 0 8 4 0 8z" }),
    ),
    edges,
    graph.nodes.map((node) => box(node, arranged.node(node.id))),
  );
  // It shrinks to fit for as long as it can be read, and then scrolls.
  drawing.style.minWidth = `${width * 0.8}px`;
  return h("div", { class: "scroller", role: "img", "aria-label": name, tabindex: 0 }, drawing);
}
