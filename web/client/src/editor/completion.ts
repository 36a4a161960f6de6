import {
  acceptCompletion,
  autocompletion,
  type CompletionSource,
  completionKeymap,
  selectedCompletion,
  setSelectedCompletion,
} from "@codemirror/autocomplete";
import { EditorState, type Extension, Prec } from "@codemirror/state";
import { type KeyBinding, keymap } from "@codemirror/view";

// Only ↓ enters a list. These would land on some far entry when the learner meant to move the cursor.
const keysWithinList = ["ArrowUp", "PageUp", "PageDown"];

function onceChosen({ key, run }: KeyBinding): KeyBinding {
  return { key, run: (view) => selectedCompletion(view.state) !== null && run?.(view) === true };
}

const listKeys = completionKeymap
  // Some Mac keyboards type a backtick with Option.
  .filter(({ mac }) => mac !== "Alt-`")
  .map((binding) => (keysWithinList.includes(binding.key ?? "") ? onceChosen(binding) : binding));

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
