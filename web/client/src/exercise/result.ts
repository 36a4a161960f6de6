import type { Bench } from "../bench/bench";
import type { Files } from "../editor/types";
import { button, type Child, h, withCode } from "../lib/dom";
import { outputBlock } from "../pictures/output";
import { statusText, toneOf } from "../pictures/status";
import { goalText, hintButton } from "./goals";
import {
  type Check,
  type Diagnostic,
  type Explanation,
  failures,
  type Run,
  type Step,
  suspect,
  type Verdict,
} from "./verdict";

function lessonLink({ lesson, anchor }: Explanation, text: string): Child {
  return lesson && h("a", { href: `/lessons/${lesson}${anchor ? `#${anchor}` : ""}` }, text);
}

function finding(tone: string, title: Child, text: Child, ...links: Child[]): HTMLElement {
  return h(
    "li",
    { class: `finding ${tone}` },
    h("div", { class: "row" }, h("strong", {}, title), links),
    h("p", {}, text),
  );
}

function failedCheck({ desk }: Bench, { id, goal, message, file, line }: Check): HTMLElement {
  const title = [h("span", { class: "line bad" }, "✗ "), goalText(id) ?? withCode(goal)];
  return finding("bad", title, withCode(message), desk.link(file, line), hintButton(id));
}

function diagnostic({ desk }: Bench, { severity, summary, detail, file, line, ...where }: Diagnostic): HTMLElement {
  const error = severity === "error";
  const title = `${error ? "Error" : "Warning"}: ${summary}`;
  const links = [desk.link(file, line), lessonLink(where, "Read about this")];
  return finding(error ? "bad" : "warn", title, detail, links);
}

/** The line of an output that says most: an error, or else the last, unless that only ends a note or a value under a headline. */
function tellingLine(output: string): string {
  const lines = output.trim().split("\n");
  const last = lines.at(-1) ?? "";
  const headline = lines.findLast((line) => /^(No changes\.|Success!|\w+ complete!|.* initialized!)/.test(line));
  return lines.find((line) => /^(│ )?Error: /.test(line)) ?? (/\.$|^\W*$/.test(last) ? (headline ?? last) : last);
}

/** Says in a line or two what a step came to. */
function outcome({ changes = [], output, exit }: Step): Child {
  const shown = changes.slice(0, 4);
  return [
    shown.map(({ address, action, events, only_planned }) =>
      h(
        "div",
        {},
        h("span", { class: `line strong ${toneOf(action)}` }, statusText(action)),
        " ",
        h("code", {}, address),
        only_planned && h("span", { class: "muted" }, " (only planned)"),
        events && h("span", { class: "muted" }, ` (${events.join(", ").replaceAll("_", " ")})`),
      ),
    ),
    changes.length > shown.length && h("div", { class: "muted" }, `and ${changes.length - shown.length} more`),
    (changes.length === 0 || exit !== 0) &&
      h(
        "div",
        {},
        exit !== 0 && h("span", { class: "line strong bad" }, `exit ${exit} `),
        h("code", { class: "muted" }, tellingLine(output).replace(/^│ /, "")),
      ),
  ];
}

function drawStep({ console }: Bench, verdict: Verdict, files: Files, run: Run, step: Step): HTMLElement {
  const replay = () => console?.replay({ scenario: run.scenario, variant: run.variant, step: step.id }, files);
  const mark = suspect(verdict, run, step.id) && h("span", { class: "line bad", title: "A goal failed here" }, " ✗");
  return h(
    "details",
    { class: "step" },
    h(
      "summary",
      {},
      h("span", { class: "name" }, step.title || step.id, mark),
      h("div", { class: "outcome" }, outcome(step)),
    ),
    step.edits?.map((edit) => h("p", {}, h("span", { class: "muted" }, "First: "), h("code", {}, edit))),
    outputBlock(`$ ${step.command.trim()}\n${step.output}`),
    console && h("p", {}, button("Replay in the console", replay, { class: "button small replay" })),
  );
}

/** The findings of the verdict on files, and then the story of each scenario. */
export function drawResult(bench: Bench, verdict: Verdict, files: Files): Child {
  const findings = [
    failures(verdict).map((check) => failedCheck(bench, check)),
    verdict.diagnostics.map((found) => diagnostic(bench, found)),
  ].flat();
  const advice = verdict.advice.map(({ message, file, line, ...where }) =>
    finding("plain", "Advice", withCode(message), bench.desk.link(file, line), lessonLink(where, "Read why")),
  );
  return [
    findings.length > 0 && h("ul", { class: "findings" }, findings),
    verdict.runs?.map((run) => [
      h("h2", { class: "eyebrow" }, `What happened: ${run.title || run.scenario}`),
      run.steps?.map((step) => drawStep(bench, verdict, files, run, step)),
    ]),
    advice.length > 0 && h("ul", { class: "findings" }, advice),
  ];
}
