import type { Pipeline, Stage } from "../generated/picture";
import { button, type Child, h } from "../lib/dom";
import { drawGraph } from "./graph";
import { outputBlock } from "./output";
import { statusBadge } from "./status";

/** Runs a command in the learner's console. A picture without one only shows. */
export type RunCommand = (command: string) => void;

function heading({ status, title, note }: Stage): Child {
  return [statusBadge(status), h("span", {}, title), note && h("span", { class: "muted" }, note)];
}

function decisions(stage: Stage, runCommand?: RunCommand): Child {
  if (!runCommand || !stage.decisions) return null;
  return h(
    "div",
    { class: "notice warn row" },
    `${stage.title} is waiting for you.`,
    stage.decisions.map(({ label, command }, index) =>
      button(label, () => runCommand(command), { class: `button small ${index ? "" : "primary"}`, title: command }),
    ),
  );
}

function jobSummary({ title, summary }: Stage): Child {
  if (!summary) return null;
  return h("details", { class: "stage", open: true }, h("summary", {}, `Summary of ${title}`), outputBlock(summary));
}

function drawStage(stage: Stage): HTMLElement {
  if (!stage.log && !stage.parts) return h("div", { class: "stage bare" }, heading(stage));
  return h(
    "details",
    { class: "stage", open: stage.status === "failure" || stage.status === "errored" },
    h("summary", {}, heading(stage)),
    stage.parts?.map(drawStage),
    stage.log && outputBlock(stage.log),
  );
}

export function drawPipeline(
  { runs = [], workspaces = [] }: Pipeline,
  maxWidth: number,
  runCommand?: RunCommand,
): HTMLElement {
  return h(
    "div",
    { class: "pipeline" },
    runs.map((run, index) =>
      h(
        "details",
        { class: "stage run", open: index === 0 || run.decisions !== undefined },
        h("summary", {}, heading(run)),
        decisions(run, runCommand),
        run.parts && [drawGraph(run.graph, `The jobs of ${run.title}`, maxWidth), run.parts.map(drawStage)],
        run.parts?.map(jobSummary),
      ),
    ),
    workspaces.map(({ name, runs }) =>
      h(
        "div",
        { class: "stage run" },
        h("p", { class: "eyebrow" }, `Runs of the workspace ${name}, oldest first`),
        runs.map((run) => [drawStage(run), decisions(run, runCommand)]),
      ),
    ),
  );
}
