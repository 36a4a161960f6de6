import { diff } from "@codemirror/merge";
import { h } from "../lib/dom";
import { withLineFeeds } from "./line-ends";
import type { TextEditor, TextEditorOwner } from "./text-editor";

// CodeMirror sets the same. Safari's smart quotes and dashes go by spellcheck.
const verbatim = {
  spellcheck: "false",
  autocorrect: "off",
  autocapitalize: "off",
  autocomplete: "off",
  writingsuggestions: "false",
};

/** An ordinary text area, for screen readers and for anyone who prefers one. */
export function plainEditor(owner: TextEditorOwner): TextEditor {
  const area = h("textarea", { class: "plain-editor", wrap: "off", ...verbatim });
  const selections = new Map<string, [number, number]>();
  let shown = "";
  area.addEventListener("input", () => owner.edited(area.value));
  return {
    element: area,
    show(name, stored, readOnly) {
      const text = withLineFeeds(stored);
      area.setAttribute("aria-label", `${owner.label} ${name}`);
      area.readOnly = readOnly;
      if (name === shown) return change(area, text);
      selections.set(shown, [area.selectionStart, area.selectionEnd]);
      shown = name;
      area.value = text;
      const [start, end] = selections.get(name) ?? [0, 0];
      area.setSelectionRange(start, end);
    },
    // A text area cannot mark its text. The status line lists the problems.
    underline() {},
    compare() {},
    focus(line) {
      if (line) {
        const before = area.value.split("\n").slice(0, line - 1);
        const offset = before.reduce((sum, text) => sum + text.length + 1, 0);
        area.setSelectionRange(offset, offset);
      }
      area.focus();
    },
    destroy: () => area.remove(),
  };
}

/** Changes only what differs, since setting the value would send the cursor to the end. */
function change(area: HTMLTextAreaElement, text: string): void {
  for (const { fromA, toA, fromB, toB } of diff(area.value, text, { scanLimit: 2000 }).toReversed()) {
    area.setRangeText(text.slice(fromB, toB), fromA, toA, "preserve");
  }
}
