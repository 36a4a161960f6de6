import type { Problem } from "../generated/protocol";
import type { Files } from "../lib/files";

/** Somewhere to read and type one file at a time: CodeMirror, or a plain text area. */
export interface TextEditor {
  element: HTMLElement;
  show(name: string, text: string, readOnly: boolean): void;
  underline(problems: Problem[]): void;
  /** Marks the lines that differ from other. */
  compare(other: string): void;
  /** Takes the focus, and puts the cursor on the line if one is given. */
  focus(line?: number): void;
  destroy(): void;
}

export interface TextEditorOwner {
  /** Comes before the file's name in the label that a screen reader gives. */
  label: string;
  edited(text: string): void;
  /** The workspace, for completion and hover. */
  files(): Files;
}
