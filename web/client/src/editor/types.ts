// These mirror internal/course/editor.

export type Files = Record<string, string>;

export interface Problem {
  file: string;
  line: number;
  from: number;
  to: number;
  severity: "error" | "warning" | "info";
  summary: string;
  detail: string;
}

export interface Completions {
  from: number;
  options: { label: string; kind: string; detail?: string; required?: boolean }[] | null;
}

export interface Explanation {
  from: number;
  to: number;
  title: string;
  text?: string;
}

/** Somewhere to read and type one file at a time: CodeMirror, or a plain text area. */
export interface Surface {
  element: HTMLElement;
  show(name: string, text: string, readOnly: boolean): void;
  underline(problems: Problem[]): void;
  /** Marks the lines that differ from other. */
  compare(other: string): void;
  /** Takes the focus, and puts the cursor on the line if one is given. */
  focus(line?: number): void;
  destroy(): void;
}

export interface SurfaceOwner {
  /** Comes before the file's name in the label that a screen reader gives. */
  label: string;
  edited(text: string): void;
  /** The workspace, for completion and hover. */
  files(): Files;
}
