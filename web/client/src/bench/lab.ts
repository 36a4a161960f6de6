import type { Pictures } from "../pictures/types";
import type { Saved } from "./draft";

// These mirror the console's replies in web.

export interface Entry {
  command: string;
  output: string;
  exit: number;
  dir?: string;
}

/** A command that has asked a question. It runs again from the start with each new answer. */
export interface Prompt {
  command: string;
  answers: string[];
  output: string;
}

export interface LabFile {
  name: string;
  generated: boolean;
}

export interface Standing {
  dir: string;
  lab_files: LabFile[];
}

export interface Lab {
  history: Entry[];
  revision: number;
  prompt?: Prompt;
  pictures: Pictures;
  earlier: Pictures;
  standing: Standing;
  /** The step whose lab this is. */
  replay?: string;
  has_earlier_lab: boolean;
}

export interface Result extends Entry {
  needs_input: boolean;
  /** Nothing ran, since the command needs more lines. */
  incomplete?: boolean;
  pictures: Pictures;
  earlier?: Pictures;
  /** It is missing if nothing was stored. */
  revision?: number;
  /** It is missing if the lab is as it was. */
  standing?: Standing;
  draft?: Saved;
}

/** As answers to a prompt, these are keys. */
export const keys = { interrupt: "\x03", endOfInput: "\x04" };
