import type { CommandResult, ConsoleState } from "../generated/api";
import type { StepRef } from "../generated/verdict";
import { ask } from "../lib/dialog";
import { fill, find, onClick, toast } from "../lib/dom";
import type { Files } from "../lib/files";
import { attempt, messageOf, refusedWith, request } from "../lib/http";
import { wireMenu } from "../lib/menu";
import { listed } from "../lib/words";
import { CommandLine } from "./command-line";
import type { FileEditor } from "./file-editor";
import { showLabFiles } from "./lab-files";
import type { Panels } from "./panels";
import type { PicturePanels } from "./picture-panels";
import { fillRunbook } from "./runbook";
import type { SideView } from "./side-view";
import { promptIn, Transcript } from "./transcript";

/** As answers to a prompt, these are keys. */
const keys = { interrupt: "\x03", endOfInput: "\x04" };

/** The lab's shell. */
export class Console {
  readonly line: CommandLine;
  private readonly transcript = new Transcript();
  private readonly workspace: string;
  private lab: ConsoleState = {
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
    private readonly editor: FileEditor,
    private readonly panels: Panels,
    private readonly picturePanels: PicturePanels,
    private readonly sideView: SideView,
  ) {
    this.workspace = editor.data.path;
    this.line = new CommandLine({
      past: () => this.lab.history.map(({ command }) => command),
      complete: (line) => this.complete(line),
      submit: (line) => this.inTurn(() => this.enter(line)),
      interrupt: (line) => this.inTurn(() => this.interrupt(line)),
      endInput: () => this.inTurn(() => this.endInput()),
      clear: () => this.inTurn(async () => this.clear()),
    });
    this.reload();
    picturePanels.runCommand = (command) => this.runFromPicture(command);
    wireMenu(find("#lab-files"));
    const focus = () => this.line.input.focus({ preventScroll: true });
    onClick("#console-screen", () => {
      if (getSelection()?.isCollapsed) focus();
    });
    onClick("#interrupt", () => this.inTurn(() => this.interrupt("")).then(focus));
    onClick("#earlier-lab", () => {
      if (this.waiting === 0) this.returnToEarlier().then(focus);
    });
    onClick("#reset-lab", () => this.confirmReset());
    onClick(
      "#fill-runbook",
      attempt(() => this.queue.then(() => fillRunbook(editor))),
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
      const post = () => request("POST /exercises/:id/replay", { id: this.editor.id, body: { ...step, files } });
      const { revision, output, draft_differs } = await this.editor.draft.onServer(post);
      if (revision === undefined) return this.transcript.note("warn", output);
      await this.load();
      this.picturePanels.turnToConsole();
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
      await request("POST {workspace}/console/return", { workspace: this.workspace });
      await this.load();
    });
  }

  private inTurn(action: () => Promise<void>): Promise<void> {
    this.waiting += 1;
    this.queue = this.queue.then(async () => {
      this.transcript.busy = true;
      await action().catch((error) => this.failed(error));
      this.waiting -= 1;
      this.transcript.busy = false;
    });
    return this.queue;
  }

  private async failed(error: unknown): Promise<void> {
    if (refusedWith(409, error)) await this.load().catch(() => {});
    this.transcript.note("warn", messageOf(error));
  }

  private async load(): Promise<void> {
    this.lab = await request("GET {workspace}/console", { workspace: this.workspace });
    const { history, prompt, standing } = this.lab;
    this.begun = undefined;
    this.transcript.clear();
    for (const entry of history) this.transcript.add(entry);
    this.asking = undefined;
    if (prompt) this.asking = this.transcript.add({ ...prompt, exit: 0, dir: standing.dir });
    this.show();
  }

  /** Runs the command of a picture's button, on the lab that the picture showed. */
  private runFromPicture(command: string): void {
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
    const body = { command, answers, revision };
    const post = () => request("POST {workspace}/console", { workspace: this.workspace, body });
    const result = await this.editor.draft.onServer(post);
    this.transcript.dropAfter(element);
    if (result.incomplete) {
      this.begun = { command, element };
      this.transcript.rewrite(element, { command, output: "", exit: 0, dir: this.lab.standing.dir });
      return this.showPrompt();
    }
    this.begun = undefined;
    if (result.revision === this.lab.revision + 1) {
      this.record(element, command, answers, result);
    } else {
      // Another tab has used the lab.
      await this.load();
    }
    this.picturePanels.turnToConsole();
  }

  /** Takes the lab on by one command, as the server has. */
  private record(element: HTMLElement, command: string, answers: string[], result: CommandResult): void {
    const { lab } = this;
    const { output, needs_input, standing } = result;
    const entry = { command, output, exit: needs_input ? 0 : result.exit, dir: lab.standing.dir };
    // A command that has left no new world has left these as they were.
    const lasting = standing ? {} : { traffic: lab.pictures.traffic, pipeline: lab.pictures.pipeline };
    this.transcript.rewrite(element, entry);
    this.asking = needs_input ? element : undefined;
    this.lab = {
      ...lab,
      history: needs_input ? lab.history : [...lab.history, entry],
      revision: lab.revision + 1,
      prompt: needs_input ? { command, answers, output } : undefined,
      pictures: { ...lasting, ...result.pictures },
      earlier: result.earlier ?? {},
      standing: standing ?? lab.standing,
    };
    this.show();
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
    this.editor.labFiles = standing.lab_files.map(({ name }) => name);
    find("#own-lab").hidden = Boolean(replay);
    const replayNote = find("#replayed-lab");
    fill(replayNote, replay && `This is the lab of the step "${replay}". Yours is set aside.`);
    replayNote.hidden = !replay;
    const backButton = find("#earlier-lab");
    fill(backButton, replay ? "Back to your lab" : "Back to the earlier lab");
    backButton.hidden = !has_earlier_lab;
    for (const control of document.querySelectorAll<HTMLElement>("#reset-lab, #fill-runbook")) {
      control.hidden = Boolean(replay);
    }
    showLabFiles(standing.lab_files, this.workspace, this.sideView);
    this.picturePanels.fromConsole(this.lab);
  }

  private async complete(line: string): Promise<string[]> {
    const { options } = await request("POST /editor/command", { body: { files: this.editor.files, line } });
    return (options ?? []).map(({ label }) => label);
  }

  private async confirmReset(): Promise<void> {
    const own = this.lab.standing.lab_files.filter(({ generated }) => !generated).map(({ name }) => name);
    const effect = [
      "The state, the cloud and the machines go back to how they began. The files in the editor stay as they are.",
      own.length > 0 && ` You lose ${listed(own)}, which only the lab has.`,
    ];
    const confirmed = await ask("Reset the lab?", effect, "Reset lab");
    if (!confirmed) return;
    await this.inTurn(async () => {
      await request("DELETE {workspace}/console", { workspace: this.workspace });
      await this.load();
    });
  }
}
