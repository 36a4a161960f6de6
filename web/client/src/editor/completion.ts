import {
  acceptCompletion,
  autocompletion,
  type CompletionSource,
  completionKeymap,
  selectedCompletion,
  setSelectedCompletion,
} from "@codemirror/autocomplete";
import { EditorState, type Extension, Prec } from "@codemirror/state";
import { keymap } from "@codemirror/view";

// Some Mac keyboards type a backtick with Option.
const listKeys = completionKeymap.filter(({ mac }) => mac !== "Alt-`");

// Whoever types on after choosing has gone back to writing the word themselves.
const forgetChoice = EditorState.transactionExtender.of(({ docChanged, startState }) =>
  docChanged && selectedCompletion(startState) ? { effects: setSelectedCompletion(-1) } : null,
);

/** A list that opens with nothing chosen, so that Enter and Tab take from it only what the learner has picked. */
export function completionList(source: CompletionSource): Extension {
  return [
    autocompletion({ override: [source], selectOnOpen: false, defaultKeymap: false, icons: false }),
    Prec.highest(keymap.of([...listKeys, { key: "Tab", run: acceptCompletion }])),
    forgetChoice,
  ];
}
