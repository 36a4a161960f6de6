import type { Plan } from "../generated/picture";
import { type Child, h } from "../lib/dom";
import { planLine } from "./output";
import { statusBadge } from "./status";

/** A run of lines about values that the provider fills in or drops. One instance has dozens, which hide the edit. */
const routine = /((?:^ {6,}[-+~] .*(?:\(known after apply\)|-> null)\n+){6,})/m;

/** Gives each line a block, so that a long one wraps under its own text. */
function lines(text: string): HTMLElement[] {
  return (text.match(/.*\n/g) ?? []).map((line) => {
    const element = h("span", { class: "hanging" }, planLine(line));
    element.style.setProperty("--indent", `${line.search(/\S|$/) + 4}ch`);
    return element;
  });
}

function fold(text: string): HTMLElement {
  const kinds = ["(known after apply)", "-> null"].filter((ending) => text.includes(`${ending}\n`));
  const summary = h("summary", {}, `${text.match(/.+/g)?.length} lines: ${kinds.join(" or ")}`);
  return h("details", { class: "fold" }, summary, lines(text));
}

function failure(errors: string[], partial: boolean): HTMLElement {
  const items = errors.map((error) => h("li", {}, error));
  const rest = partial && h("p", {}, "Below is as far as Terraform got. None of it can be applied.");
  return h("div", { class: "notice bad failed-plan" }, h("strong", {}, "This plan failed."), h("ul", {}, items), rest);
}

export function drawPlan({ changes, diff, errors }: Plan): Child {
  if (errors && changes.length === 0) return failure(errors, false);
  const summary = changes.map(({ address, action, cause }) =>
    h("li", {}, statusBadge(action), h("code", {}, address), cause && h("span", { class: "muted" }, cause)),
  );
  // The badges stand in for the key to the symbols, and lined-up equals signs would push the values out of sight.
  const compact = diff
    .replace(
      /Terraform used the selected providers.*?Terraform (will perform|planned) the following actions[^:]*:\n+/s,
      "",
    )
    .replace(/^( +[-+~]? ?[\w"]+) +=/gm, "$1 =")
    .replace(/^\n+|\s+$/g, "");
  const parts = `${compact}\n`.split(routine).map((part, index) => (index % 2 ? fold(part) : lines(part)));
  return [
    errors && failure(errors, true),
    summary.length > 0 && h("ul", { class: "legend" }, summary),
    h("div", { class: "plan", tabindex: 0 }, parts),
  ];
}
