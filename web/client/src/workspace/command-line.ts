import { fill, find } from "../lib/dom";

function commonStart(words: string[]): string {
  return words.reduce((common, word) => {
    let length = 0;
    while (length < common.length && common[length] === word[length]) length += 1;
    return common.slice(0, length);
  });
}

interface CommandLineOwner {
  /** The commands that were run, oldest first. */
  past(): string[];
  complete(line: string): Promise<string[]>;
  submit(line: string): void;
  interrupt(line: string): void;
  endInput(): void;
  clear(): void;
}

/** The console's input: Enter submits, the arrows go through history, and Tab completes. */
export class CommandLine {
  readonly input = find<HTMLTextAreaElement>("#command");
  private readonly offers = find("#offers");
  /** How many commands back the arrows have gone. */
  private back = 0;
  private unsent = "";
  private completed = "";

  constructor(private readonly owner: CommandLineOwner) {
    this.input.addEventListener("keydown", (event) => {
      const used = this.press(event);
      if (used) event.preventDefault();
    });
    this.input.addEventListener("input", () => this.set(this.input.value));
  }

  set(text: string): void {
    if (this.input.value !== text) this.input.value = text;
    this.input.rows = Math.min(text.split("\n").length, 8);
    fill(this.offers);
  }

  /** Reports whether the key was used. */
  private press(event: KeyboardEvent): boolean {
    const { value, selectionStart, selectionEnd } = this.input;
    if (event.ctrlKey && !event.shiftKey && !event.altKey) return this.control(event.key.toLowerCase());
    if (event.isComposing || event.shiftKey || event.ctrlKey || event.metaKey) return false;
    switch (event.key) {
      case "Enter":
        this.back = 0;
        this.set("");
        this.owner.submit(value);
        return true;
      case "ArrowUp":
        if (value.slice(0, selectionStart).includes("\n")) return false;
        return this.recall(this.back + 1);
      case "ArrowDown":
        if (value.slice(selectionEnd).includes("\n")) return false;
        return this.recall(this.back - 1);
      case "Tab":
        // With nothing more to complete, Tab moves on as it does anywhere else.
        if (value.trim() === "" || value === this.completed) return false;
        this.complete(value);
        return true;
    }
    return false;
  }

  private control(key: string): boolean {
    const { value, selectionStart, selectionEnd } = this.input;
    switch (key) {
      case "c":
        // With something selected, it copies.
        if (selectionStart !== selectionEnd || getSelection()?.toString()) return false;
        this.back = 0;
        this.set("");
        this.owner.interrupt(value);
        return true;
      case "d":
        if (value === "") this.owner.endInput();
        else this.input.setRangeText("", selectionStart, Math.max(selectionEnd, selectionStart + 1));
        return true;
      case "l":
        this.owner.clear();
        return true;
    }
    return false;
  }

  /** Reports whether the history goes that far. */
  private recall(back: number): boolean {
    const past = this.owner.past().filter((command, index, all) => command !== all[index + 1]);
    if (back < 0 || back > past.length) return false;
    if (this.back === 0) this.unsent = this.input.value;
    this.back = back;
    this.set(past[past.length - back] ?? this.unsent);
    return true;
  }

  private async complete(line: string): Promise<void> {
    this.completed = line;
    const words = await this.owner.complete(line).catch(() => []);
    if (words.length === 0 || this.input.value !== line) return;
    const common = commonStart(words);
    const ending = words.length === 1 && !/[=/]$/.test(common) ? " " : "";
    this.set(line.replace(/\S*$/, () => common + ending));
    if (words.length > 1) fill(this.offers, words.slice(0, 40).join("  "));
  }
}
