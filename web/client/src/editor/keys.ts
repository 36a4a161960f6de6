// A file typed key by key must come out as it was typed. So no key here closes a bracket, indents unasked or trims a line.

import { defaultKeymap, indentLess, indentMore, insertNewline, insertNewlineKeepIndent } from "@codemirror/commands";
import { searchKeymap } from "@codemirror/search";
import { countColumn, type Extension } from "@codemirror/state";
import { type Command, EditorView, keymap } from "@codemirror/view";
import { indentsWithSpaces } from "./languages";

const indentWidth = 2;

// The page has Ctrl+Enter for Check, and many keyboards type a backslash with Ctrl+Alt.
const taken = ["Mod-Enter", "Mod-Alt-\\"];

/** Moving, selecting and searching. */
export const commonKeys = keymap.of([...searchKeymap, ...defaultKeymap.filter(({ key = "" }) => !taken.includes(key))]);

// Escape frees Tab until another key is pressed, even when it also closes a list of completions.
// CodeMirror allows only two seconds, so this has to come after its own handler.
const escapeFreesTab = EditorView.domEventObservers({
  keydown({ key }, view) {
    if (key === "Escape") queueMicrotask(() => view.setTabFocusMode(600_000));
  },
});

/** Indents the selected lines, or else types at the cursor. */
function tab(file: string): Command {
  return (view) => {
    const { state } = view;
    const { empty, head } = state.selection.main;
    if (!empty) return indentMore(view);
    const line = state.doc.lineAt(head);
    const column = countColumn(line.text, indentWidth, head - line.from);
    const text = indentsWithSpaces(file) ? " ".repeat(indentWidth - (column % indentWidth)) : "\t";
    view.dispatch(state.replaceSelection(text), { scrollIntoView: true, userEvent: "input" });
    return true;
  };
}

/** Enter and Tab, for a file that can be changed. These must come before commonKeys. */
export function typingKeys(file: string): Extension {
  const bindings = [
    { key: "Enter", run: insertNewline, shift: insertNewlineKeepIndent },
    { key: "Tab", run: tab(file), shift: indentLess },
  ];
  return [keymap.of(bindings), escapeFreesTab];
}
