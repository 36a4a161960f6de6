import type { Completions, Files } from "../editor/types";
import type { StepRef } from "../exercise/verdict";
import { ask } from "../lib/dialog";
import { fill, find, onClick, toast } from "../lib/dom";
import { attempt, messageOf, refusedWith, request } from "../lib/http";
import { wireMenu } from "../lib/menu";
import { listed } from "../lib/words";
import type { Beside } from "./beside";
import { CommandLine } from "./command-line";
import type { Desk } from "./desk";
import type { Gallery } from "./gallery";
import { keys, type Lab, type Result } from "./lab";
import { showLabFiles } from "./lab-files";
import type { Panels } from "./panels";
import { fillRunbook } from "./runbook";
import { promptIn, Transcript } from "./transcript";

/** The lab's shell. */
export class Console {
  readonly line: CommandLine;
  private readonly transcript = new Transcript();
  private readonly path: string;
  private lab: Lab = {
    history: [],
    revision: 0,
    pictures: {},
    earlier: {},
    standing: { dir: "", lab_files: [] },
    has_earlier_lab: false,
  };
  /** Where the command that waits at a prompt is shown. */
  private asking?: HTMLElement;
  /** A command that needs more lines, such as an open heredoc. */
  private begun?: { command: string; element: HTMLElement };
  private queue = Promise.resolve();
  private waiting = 0;

  constructor(
    private readonly desk: Desk,
    private readonly panels: Panels,
    private readonly gallery: Gallery,
    private readonly beside: Beside,
  ) {
    this.path = `${desk.data.path}/console`;
    this.line = new CommandLine({
      past: () => this.lab.history.map(({ command }) => command),
      complete: (line) => this.complete(line),
      submit: (line) => this.inTurn(() => this.enter(line)),
      interrupt: (line) => this.inTurn(() => this.interrupt(line)),
      endInput: () => this.inTurn(() => this.endInput()),
      clear: () => this.inTurn(async () => this.clear()),
    });
    this.reload();
    gallery.decide = (command) => this.decide(command);
    wireMenu(find("#lab-files"));
    const focus = () => this.line.input.focus({ preventScroll: true });
    onClick("#console-screen", () => getSelection()?.isCollapsed && focus());
    onClick("#interrupt", () => this.inTurn(() => this.interrupt("")).then(focus));
    onClick("#earlier-lab", () => this.waiting === 0 && this.returnToEarlier().then(focus));
    onClick("#reset-lab", () => this.confirmReset());
    onClick(
      "#fill-runbook",
      attempt(() => this.queue.then(() => fillRunbook(desk))),
    );
  }

  get used(): boolean {
    return this.lab.history.length > 0;
  }

  /** Makes the lab the world of a graded step, just after that step. */
  replay(step: StepRef, files: Files): Promise<void> {
    this.panels.show("console");
    this.line.input.focus();
    return this.inTurn(async () => {
      type Replayed = Result & { draft_differs: string[] };
      const post = () => request<Replayed>("POST", `${this.desk.data.path}/replay`, { ...step, files });
      const { revision, output, draft_differs } = await this.desk.draft.onServer(post);
      if (revision === undefined) return this.transcript.note("warn", output);
      await this.load();
      this.gallery.turnToConsole();
      this.transcript.note("faint", `The lab is now as it was after the step "${step.step}", with that step's files.`);
      if (draft_differs.length === 0) return;
      const since = `You have changed ${listed(draft_differs)} since the check. This lab has the files that were checked.`;
      this.transcript.note("warn", since);
    });
  }

  /** Catches up with a lab that the server has replaced. */
  reload(): Promise<void> {
    return this.inTurn(() => this.load());
  }

  returnToEarlier(): Promise<void> {
    return this.inTurn(async () => {
      await request("POST", `${this.path}/return`);
      await this.load();
    });
  }

  private inTurn(action: () => Promise<void>): Promise<void> {
    this.waiting++;
    this.queue = this.queue.then(async () => {
      this.transcript.busy = true;
      await action().catch((error) => this.failed(error));
      this.waiting--;
      this.transcript.busy = false;
    });
    return this.queue;
  }

  private async failed(error: unknown): Promise<void> {
    if (refusedWith(409, error)) await this.load().catch(() => {});
    this.transcript.note("warn", messageOf(error));
  }

  private async load(): Promise<void> {
    this.lab = await request<Lab>("GET", this.path);
    const { history, prompt, standing } = this.lab;
    this.begun = undefined;
    this.transcript.clear();
    for (const entry of history) this.transcript.add(entry);
    this.asking = prompt && this.transcript.add({ ...prompt, exit: 0, dir: standing.dir });
    this.show();
  }

  /** Runs the command of a picture's button, on the lab that the picture showed. */
  private decide(command: string): void {
    if (this.waiting > 0) return;
    this.inTurn(async () => {
      if (!this.asking && !this.begun) return this.start(command, this.lab.revision);
      toast("That was not run: the console is waiting for you. Answer it, or press Ctrl+C.");
      this.panels.show("console");
      this.line.input.focus();
    });
  }

  private async enter(line: string): Promise<void> {
    if (this.asking) return this.answer(line);
    if (this.begun) return this.run(this.begun.element, `${this.begun.command}\n${line}`, []);
    if (line.trim() === "clear") return this.clear();
    if (line.trim() !== "") return this.start(line);
  }

  private async interrupt(line: string): Promise<void> {
    if (this.asking) return this.answer(keys.interrupt);
    if (this.begun) return this.abandon();
    this.echo(`${line}^C`);
  }

  private async endInput(): Promise<void> {
    if (this.asking) return this.answer(keys.endOfInput);
    if (this.begun) return this.abandon();
    this.transcript.note("faint", "The lab's shell stays open.");
  }

  private abandon(): void {
    this.begun = undefined;
    this.transcript.note("faint", "The command was not finished, so nothing ran.");
    this.showPrompt();
  }

  private clear(): void {
    if (!this.asking && !this.begun) this.transcript.clear();
  }

  private echo(command: string): HTMLElement {
    return this.transcript.add({ command, output: "", exit: 0, dir: this.lab.standing.dir });
  }

  private start(command: string, revision?: number): Promise<void> {
    return this.run(this.echo(command), command, [], revision);
  }

  private async answer(text: string): Promise<void> {
    const { prompt, revision } = this.lab;
    if (prompt && this.asking) await this.run(this.asking, prompt.command, [...prompt.answers, text], revision);
  }

  private async run(element: HTMLElement, command: string, answers: string[], revision?: number): Promise<void> {
    const post = () => request<Result>("POST", this.path, { command, answers, revision });
    const result = await this.desk.draft.onServer(post);
    const { lab } = this;
    this.transcript.dropAfter(element);
    this.begun = result.incomplete ? { command, element } : undefined;
    if (this.begun) {
      this.transcript.rewrite(element, { command, output: "", exit: 0, dir: lab.standing.dir });
      return this.showPrompt();
    }
    if (result.revision === lab.revision + 1) {
      const { output, needs_input, standing } = result;
      const entry = { command, output, exit: needs_input ? 0 : result.exit, dir: lab.standing.dir };
      // A command that has left no new world has left these as they were.
      const lasting = standing ? {} : { traffic: lab.pictures.traffic, pipeline: lab.pictures.pipeline };
      this.transcript.rewrite(element, entry);
      this.asking = needs_input ? element : undefined;
      this.lab = {
        ...lab,
        history: needs_input ? lab.history : [...lab.history, entry],
        revision: result.revision,
        prompt: needs_input ? { command, answers, output } : undefined,
        pictures: { ...lasting, ...result.pictures },
        earlier: result.earlier ?? {},
        standing: standing ?? lab.standing,
      };
      this.show();
    } else {
      // Another tab has used the lab.
      await this.load();
    }
    this.gallery.turnToConsole();
  }

  private showPrompt(): void {
    const wanted = this.asking ? "Type your answer" : this.begun && "Finish the command";
    fill(find("#prompt"), wanted ? ">" : promptIn(this.lab.standing.dir));
    this.line.input.placeholder = wanted ? `${wanted}, or press Ctrl+C` : "Type a command, or help";
    find("#interrupt").hidden = !wanted;
  }

  /** Shows all but the transcript. */
  private show(): void {
    const { standing, replay, has_earlier_lab } = this.lab;
    this.showPrompt();
    this.desk.labFiles = standing.lab_files.map(({ name }) => name);
    find("#own-lab").hidden = Boolean(replay);
    fill(find("#replayed-lab"), replay && `This is the lab of the step "${replay}". Yours is set aside.`).hidden =
      !replay;
    fill(find("#earlier-lab"), replay ? "Back to your lab" : "Back to the earlier lab").hidden = !has_earlier_lab;
    for (const control of document.querySelectorAll<HTMLElement>("#reset-lab, #fill-runbook")) {
      control.hidden = Boolean(replay);
    }
    showLabFiles(standing.lab_files, this.path, this.beside);
    this.gallery.fromConsole(this.lab);
  }

  private async complete(line: string): Promise<string[]> {
    const { options } = await request<Completions>("POST", "/editor/command", { files: this.desk.files, line });
    return (options ?? []).map(({ label }) => label);
  }

  private async confirmReset(): Promise<void> {
    const own = this.lab.standing.lab_files.filter(({ generated }) => !generated).map(({ name }) => name);
    const effect = [
      "The state, the cloud and the machines go back to how they began. The files in the editor stay as they are.",
      own.length > 0 && ` You lose ${listed(own)}, which only the lab has.`,
    ];
    if (!(await ask("Reset the lab?", effect, "Reset lab"))) return;
    await this.inTurn(() => request("DELETE", this.path).then(() => this.load()));
  }
}
