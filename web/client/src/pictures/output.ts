import { type Child, h } from "../lib/dom";
import { hasColours, printable, withColours } from "./terminal";

const lineTones: [RegExp, string][] = [
  [/^\s*(-\/\+|\+\/-) |# forces replacement$/, "violet"],
  [/^\s+\+ /, "good"],
  [/^\s+~ /, "warn"],
  [/^\s+- /, "bad"],
  [/^(│ )?Error: /, "bad strong"],
  [/^(│ )?Warning: /, "warn strong"],
  [/^\s+# \(/, "faint"],
  [/^ {2}# |^Plan: /, "strong"],
  [/^(Apply complete|Destroy complete|No changes|Success)[!.]/, "good strong"],
];

/** Shows a command's output in its own colours, or else line by line, much as Terraform would in a terminal. */
export function coloured(output: string, noColor = false): Child[] {
  if (hasColours(output)) return withColours(output);
  const text = printable(output);
  if (noColor) return [text];
  // A list in other output also starts its lines with a dash.
  const tones = /Terraform will perform|Changes to Outputs|outside of Terraform|^Plan: /m.test(text)
    ? lineTones
    : lineTones.filter(([, tone]) => tone.includes("strong"));
  const parts: Child[] = [];
  for (const line of text.split(/(?<=\n)/)) {
    const part = planLine(line, tones);
    const last = parts.at(-1);
    // One node for a run of plain lines keeps a flood cheap.
    if (typeof part === "string" && typeof last === "string") parts[parts.length - 1] = last + part;
    else parts.push(part);
  }
  return parts;
}

export function planLine(line: string, tones = lineTones): Child {
  const tone = tones.find(([pattern]) => pattern.test(line.trimEnd()))?.[1];
  return tone ? h("span", { class: `line ${tone}` }, line) : line;
}

export function outputBlock(text: string): HTMLElement {
  return h("pre", { class: "output", tabindex: 0 }, coloured(text.replace(/^\n+/, "").trimEnd()));
}
