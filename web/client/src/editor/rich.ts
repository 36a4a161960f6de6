import { closeCompletion } from "@codemirror/autocomplete";
import { history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { type Diagnostic, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { Chunk, diff } from "@codemirror/merge";
import { Compartment, EditorState, type Extension, type StateEffect, Transaction } from "@codemirror/state";
import {
  Decoration,
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import type { Problem } from "../generated/protocol";
import { find, h } from "../lib/dom";
import { schemaHelp } from "./help";
import { commonKeys, typingKeys } from "./keys";
import { isHCL, languageFor } from "./languages";
import { withLineFeeds } from "./line-ends";
import type { TextEditor, TextEditorOwner } from "./text-editor";

const basics: Extension = [
  lineNumbers(),
  highlightSpecialChars({ addSpecialChars: /\u00a0/ }),
  bracketMatching(),
  commonKeys,
];

const editing: Extension = [
  history(),
  highlightActiveLine(),
  highlightActiveLineGutter(),
  keymap.of([...historyKeymap, ...lintKeymap]),
];

/**
 * Puts the cursor back when the focus comes by keyboard. If the text was redrawn meanwhile, as for
 * another file, the browser's own cursor is left at some line's start.
 */
function keepCursor(): Extension {
  let pointed = false;
  return EditorView.domEventObservers({
    pointerdown() {
      pointed = true;
    },
    blur() {
      pointed = false;
    },
    focus(_, view) {
      if (!pointed) view.focus();
    },
  });
}

const differences = new Compartment();
const differentLine = Decoration.line({ class: "cm-different" });
const belowGap = Decoration.line({ class: "cm-below-gap" });

/** CodeMirror, with an undo history, a cursor and a scroll position for each file. */
export class RichEditor implements TextEditor {
  readonly element = h("div", { class: "rich-editor" });
  private readonly view = new EditorView({ parent: this.element, state: EditorState.create({ extensions: nonce() }) });
  private readonly left = new Map<string, { state: EditorState; scroll: StateEffect<unknown> }>();
  private name = "";
  private compared = "";

  constructor(private readonly owner: TextEditorOwner) {}

  show(name: string, stored: string, readOnly: boolean): void {
    const text = withLineFeeds(stored);
    if (name !== this.name) this.open(name, text, readOnly);
    // Changing only what differs keeps the cursor in place, and Undo takes it back in one step.
    const changes = diff(this.view.state.doc.toString(), text, { scanLimit: 2000 }).map((change) => ({
      from: change.fromA,
      to: change.toA,
      insert: text.slice(change.fromB, change.toB),
    }));
    if (changes.length) {
      this.view.dispatch({ changes, annotations: [Transaction.remote.of(true), isolateHistory.of("full")] });
    }
  }

  private open(name: string, text: string, readOnly: boolean): void {
    // A choice left standing would take the first Enter after the learner came back.
    closeCompletion(this.view);
    this.left.set(this.name, { state: this.view.state, scroll: this.view.scrollSnapshot() });
    this.name = name;
    const earlier = this.left.get(name);
    // CodeMirror keeps a view that is at the bottom there, whatever text it is given.
    this.view.scrollDOM.scrollTo(0, 0);
    this.view.setState(earlier?.state ?? EditorState.create({ doc: text, extensions: this.setup(readOnly) }));
    if (earlier) this.view.dispatch({ effects: earlier.scroll });
  }

  private setup(readOnly: boolean): Extension {
    return [
      nonce(),
      readOnly ? EditorState.readOnly.of(true) : [editing, typingKeys(this.name)],
      basics,
      keepCursor(),
      languageFor(this.name),
      isHCL(this.name) ? schemaHelp(this.name, this.owner.files) : [],
      differences.of([]),
      EditorView.contentAttributes.of({
        "aria-label": `${this.owner.label} ${this.name}`,
        "aria-describedby": "editor-keys",
        tabindex: "0",
      }),
      EditorView.updateListener.of(({ transactions, state }) => {
        if (transactions.some((change) => change.docChanged && !change.annotation(Transaction.remote))) {
          this.owner.edited(state.doc.toString());
        }
      }),
    ];
  }

  underline(problems: Problem[]): void {
    const { length } = this.view.state.doc;
    const stored = this.owner.files()[this.name] ?? "";
    const onScreen = (offset: number) => Math.min(withLineFeeds(stored.slice(0, offset)).length, length);
    const marks = problems.map(({ from, to, severity, summary, detail }) => ({
      from: onScreen(from),
      to: onScreen(to),
      severity: severity as Diagnostic["severity"],
      message: detail ? `${summary}\n${detail}` : summary,
    }));
    this.view.dispatch(setDiagnostics(this.view.state, marks));
  }

  compare(other: string): void {
    const { doc } = this.view.state;
    const lines = [];
    for (const { fromB, toB } of Chunk.build(this.view.state.toText(other), doc, { scanLimit: 2000 })) {
      const end = Math.min(toB, doc.length);
      // Lines that only the other text has leave nothing to colour here, so their place is marked.
      if (fromB >= end) lines.push(belowGap.range(doc.lineAt(end).from));
      for (let at = fromB; at < end; at = doc.lineAt(at).to + 1) {
        lines.push(differentLine.range(doc.lineAt(at).from));
      }
    }
    this.view.dispatch({ effects: differences.reconfigure(EditorView.decorations.of(Decoration.set(lines))) });
    if (lines[0] && this.compared !== this.name) {
      this.view.dispatch({ effects: EditorView.scrollIntoView(lines[0].from, { y: "center" }) });
    }
    this.compared = this.name;
  }

  focus(line?: number): void {
    if (line) {
      const { doc } = this.view.state;
      const anchor = doc.line(Math.min(line, doc.lines)).from;
      this.view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
    }
    this.view.focus();
  }

  destroy(): void {
    this.view.destroy();
    this.element.remove();
  }
}

function nonce(): Extension {
  return EditorView.cspNonce.of(find("script[nonce]").nonce ?? "");
}
