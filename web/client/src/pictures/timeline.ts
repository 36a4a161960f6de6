import type { Span, Timeline } from "../generated/picture";
import { h } from "../lib/dom";
import { duration } from "../lib/words";

const tones: Record<string, string> = { create: "good", update: "warn", delete: "bad", provision: "violet" };

function bar(span: Span, seconds: number): HTMLElement {
  const element = h("span", { class: `bar ${span.failed ? "bad failed" : (tones[span.kind] ?? "accent")}` });
  element.style.left = `${(100 * span.start) / seconds}%`;
  element.style.width = `${(100 * (span.end - span.start)) / seconds}%`;
  return h("span", { class: "lane" }, element);
}

export function drawTimeline({ lanes, seconds }: Timeline): HTMLElement {
  const rows = lanes.map(({ subject, spans }) => [
    h("code", { class: "subject" }, subject),
    spans.map((span) => [
      h(
        "span",
        { class: "event", title: span.detail },
        span.failed && h("strong", { class: "line bad" }, "✗ "),
        span.kind.replaceAll("_", " "),
        span.detail && h("span", { class: "muted" }, ` ${span.detail}`),
      ),
      bar(span, seconds || 1),
      h("span", { class: "length muted" }, span.end > span.start && duration(span.end - span.start)),
    ]),
  ]);
  // Half of a few seconds is a fraction, and rounding it would misplace the mark.
  const middle = seconds % 2 === 0 || seconds > 20 ? [seconds / 2] : [];
  const marks = seconds >= 2 ? [0, ...middle, seconds] : [0];
  const axis = h(
    "span",
    { class: "axis" },
    marks.map((at) => h("span", {}, duration(at))),
  );
  return h("div", { class: "timeline", role: "img", "aria-label": "Timeline of events" }, rows, axis);
}
