import type { ConsoleState } from "../generated/api";
import type { Set as Pictures } from "../generated/picture";
import { button, type Child, fill, h } from "../lib/dom";
import { messageOf } from "../lib/http";
import { recall, remember } from "../lib/storage";
import { drawPicture, type PictureKind } from "../pictures/draw";
import type { RunCommand } from "../pictures/pipeline";
import type { Panels } from "./panels";

/** The pictures of one step of a check, or of the console's latest command. */
export interface Source {
  label: string;
  command: string;
  pictures: Pictures;
  /** Those of earlier commands that still stand. */
  earlier?: Pictures;
  /** Marks the step that a failed goal looked at. */
  suspect?: boolean;
}

const empty: Record<PictureKind, string> = {
  plan: "The plan appears here once Terraform has made one.",
  timeline: "After an apply, this shows what happened and when.",
  graph: "After a plan, this shows which resources wait for which.",
  traffic: "Once clients are sending requests, this shows who answered them. See traffic --help in the console.",
  pipeline: "Workflow runs and workspace queues appear here once one has started, as with ci run push in the console.",
};

const consoleLabel = "Console";

function picturesOf({ pictures, earlier }: Source): Pictures {
  return { ...earlier, ...pictures };
}

function command(text: string): HTMLElement {
  return h("code", { class: "command" }, text);
}

/** Names a picture's command, and says so if that is not the command that the learner would take it for. */
function caption(kind: PictureKind, shown: Source, expected: Source): Child {
  const own = picturesOf(shown)[kind]?.command;
  const lead = kind === "traffic" || kind === "pipeline" ? "After " : "From ";
  const standsIn = expected.command !== "" && !expected.pictures[kind];
  return [
    standsIn &&
      h("p", { class: "caption other" }, command(expected.command), ` gave no ${kind}. This is another command's.`),
    own && h("p", { class: "caption" }, lead, command(own)),
  ];
}

/** The steps up to the first that a failed goal looked at, or else all of them. */
function upToSuspect(steps: Source[]): Source[] {
  const index = steps.findIndex(({ suspect }) => suspect);
  return index < 0 ? steps : steps.slice(0, index + 1);
}

/** The picture panels. Each shows a step of the last check, or the console's latest picture. */
export class PicturePanels {
  private console: Source = { label: consoleLabel, command: "", pictures: {} };
  private load: () => Promise<Source[]> = async () => [];
  private steps?: Promise<Source[]>;
  private chosen: string;
  private readonly key: string;
  /** It is set if the page has a console. */
  runCommand?: RunCommand;

  constructor(
    private readonly panels: Panels,
    workspace: string,
  ) {
    this.key = `pictures:${workspace}`;
    this.chosen = recall<string>(this.key) ?? "";
    for (const kind of Object.keys(empty) as PictureKind[]) {
      if (panels.has(kind)) panels.body(kind).addEventListener("open", () => this.draw(kind));
    }
  }

  /** Takes the steps of a check, which are fetched only if the learner looks. */
  fromCheck(load: () => Promise<Source[]>): void {
    this.load = load;
    this.steps = undefined;
    this.redraw();
  }

  fromConsole({ prompt, history, pictures, earlier }: ConsoleState): void {
    this.console = { label: consoleLabel, command: (prompt ?? history.at(-1))?.command ?? "", pictures, earlier };
    this.redraw();
  }

  turnToCheck(): void {
    this.choose("");
  }

  turnToConsole(): void {
    this.choose(consoleLabel);
  }

  private choose(label: string): void {
    if (label === this.chosen) return;
    this.chosen = label;
    remember(this.key, label || undefined);
    this.redraw();
  }

  private redraw(): void {
    if (this.panels.open in empty) this.panels.show(this.panels.open);
  }

  private async draw(kind: PictureKind): Promise<void> {
    const host = this.panels.body(kind);
    this.steps ??= this.load();
    const asked = this.steps;
    const steps = await asked.catch((error) => {
      this.steps = undefined;
      fill(host, h("p", { class: "notice warn" }, messageOf(error)));
    });
    if (!steps || asked !== this.steps) return;
    const has = (source: Source) => picturesOf(source)[kind] !== undefined;
    const all = [...steps, this.console];
    const chosen = all.find(({ label }) => label === this.chosen);
    const byDefault = upToSuspect(steps).findLast(has) ?? all.findLast(has);
    const shown = chosen && has(chosen) ? chosen : byDefault;
    if (!shown) {
      const lead = steps.length > 0 && "The last check has nothing to show here. ";
      fill(host, h("p", { class: "empty" }, lead, empty[kind]));
      return;
    }
    const focused = host.contains(document.activeElement);
    const sources = all.filter(has);
    const chips = sources.map((source) =>
      button(source.label, () => this.choose(source.label), {
        class: "chip",
        "aria-pressed": String(source === shown),
      }),
    );
    const runCommand = shown === this.console ? this.runCommand : undefined;
    fill(
      host,
      steps.length > 0 && h("div", { class: "row chips", role: "group", "aria-label": "Step" }, chips),
      caption(kind, shown, chosen ?? steps.find(({ suspect }) => suspect) ?? shown),
      drawPicture(picturesOf(shown), kind, host.clientWidth - 40, runCommand),
    );
    const pressed = host.querySelector<HTMLElement>(".chip[aria-pressed=true]") ?? host;
    if (focused) pressed.focus();
  }
}
