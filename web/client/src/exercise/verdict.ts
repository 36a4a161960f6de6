import { plural } from "../lib/words";

// These mirror internal/course/grade.

export interface StepRef {
  scenario: string;
  variant: number;
  step: string;
}

export interface Check {
  id: string;
  goal: string;
  passed: boolean;
  message: string;
  file: string;
  line: number;
  step?: StepRef;
}

export interface Explanation {
  lesson?: string;
  anchor?: string;
}

export interface Diagnostic extends Explanation {
  severity: string;
  summary: string;
  detail: string;
  file: string;
  line: number;
}

export interface Step {
  id: string;
  title?: string;
  edits?: string[];
  command: string;
  exit: number;
  output: string;
  changes?: { address: string; action: string; events?: string[]; only_planned?: boolean }[];
}

export interface Run {
  scenario: string;
  title?: string;
  variant: number;
  steps: Step[] | null;
}

export interface Verdict {
  status: "passed" | "failed" | "invalid" | "unsupported" | "too_large";
  checks: Check[];
  diagnostics: Diagnostic[];
  advice: ({ message: string; file: string; line: number } & Explanation)[];
  runs?: Run[];
}

export function tried({ status }: Verdict): boolean {
  return status === "passed" || status === "failed";
}

export function failures(verdict: Verdict): Check[] {
  return tried(verdict) ? verdict.checks.filter(({ passed }) => !passed) : [];
}

/** Reports whether a failed goal looked at this step. */
export function suspect(verdict: Verdict, run: Run, step: string): boolean {
  return failures(verdict).some((check) => check.step?.scenario === run.scenario && check.step.step === step);
}

export function headline(verdict: Verdict): string {
  const { length } = verdict.checks;
  return {
    passed: "Passed. Every goal is met.",
    failed: `Not yet: ${length - failures(verdict).length} of ${plural(length, "goal")} met.`,
    invalid: "The files are not valid, so no goal was tried.",
    unsupported: "This uses something that the lab does not simulate, so it was not graded.",
    too_large: "This is past one of the lab's limits, so it was not graded.",
  }[verdict.status];
}
