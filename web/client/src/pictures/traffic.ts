import type { Period, Traffic } from "../generated/picture";
import { h } from "../lib/dom";
import { duration, plural } from "../lib/words";

const palette = ["series-blue", "series-green", "series-violet", "series-amber", "series-teal"];

/** A version called blue or green gets that colour; the others share out the rest. */
function colours(versions: string[]): string[] {
  const own = versions.map((version) => palette.find((name) => version.includes(name.slice("series-".length))));
  const unique = own.map((name, index) => (own.indexOf(name) === index ? name : undefined));
  const spare = palette.filter((name) => !unique.includes(name));
  return unique.map((name) => name ?? spare.shift() ?? "series-grey");
}

function column(period: Period, series: string[], names: string[]): HTMLElement {
  const counts = [...period.served, period.failed];
  const element = h("div", {
    class: "period",
    title: [
      `${duration(period.start)} to ${duration(period.end)}`,
      ...counts.flatMap((count, index) => (count ? [`${names[index]}: ${count}`] : [])),
    ].join("\n"),
  });
  element.style.flexGrow = String(period.end - period.start);
  for (const [index, count] of counts.entries()) {
    if (!count) continue;
    const share = h("div", { class: series[index] });
    share.style.flexGrow = String(count);
    element.append(share);
  }
  return element;
}

export function drawTraffic({ versions, periods }: Traffic): HTMLElement {
  const series = [...colours(versions), "series-failed"];
  const names = [...versions, "✗ failed"];
  const total = (index: number) => periods.reduce((sum, period) => sum + (period.served[index] ?? period.failed), 0);
  const seconds = periods.at(-1)?.end ?? 0;
  const legend = names.map((name, index) => {
    const swatch = h("span", { class: `swatch ${series[index]}` });
    return h("li", {}, swatch, name, h("span", { class: "muted" }, plural(total(index), "request")));
  });
  const shares = ["100%", "50%", "0%"].map((share) => h("span", {}, share));
  const times = [0, seconds / 2, seconds].map((at) => h("span", {}, duration(at)));
  const columns = periods.map((period) => column(period, series, names));
  const chart = h(
    "div",
    { class: "chart", role: "img", "aria-label": "Share of requests over time, by version" },
    h("span", { class: "axis upright" }, shares),
    h("div", { class: "periods" }, columns),
    h("span", { class: "axis" }, times),
  );
  return h("div", { class: "traffic" }, h("ul", { class: "legend" }, legend), chart);
}
