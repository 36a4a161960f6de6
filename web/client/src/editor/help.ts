import type { CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import type { EditorState, Extension } from "@codemirror/state";
import { hoverTooltip } from "@codemirror/view";
import { h } from "../lib/dom";
import type { Files } from "../lib/files";
import { request } from "../lib/http";
import { completionList } from "./completion";

// These order only words that match equally well. An exact match leads by 100.
const boosts: Record<string, number> = { keyword: 1, function: -1 };

/** Completion and hover text for one HCL file, from the providers' schemas on the server. */
export function schemaHelp(file: string, files: () => Files): Extension {
  const question = (state: EditorState, offset: number) => ({
    files: { ...files(), [file]: state.doc.toString() },
    file,
    offset,
  });
  // Help is a convenience: when it cannot be had, typing simply goes on.
  const noHelp = () => undefined;

  async function complete(context: CompletionContext): Promise<CompletionResult | null> {
    if (context.state.readOnly) return null;
    if (!context.explicit && !context.matchBefore(/[A-Za-z_][\w-]*|[\w\]]\./)) return null;
    const body = question(context.state, context.pos);
    const answer = await request("POST /editor/complete", { body }).catch(noHelp);
    if (!answer?.options) return null;
    return {
      from: answer.from,
      validFor: /^[\w-]*$/,
      options: answer.options.map(({ label, kind, detail, required }) => ({
        label,
        type: kind,
        detail: required ? `${detail}, required` : detail,
        boost: required ? 2 : (boosts[kind] ?? 0),
      })),
    };
  }

  const hover = hoverTooltip(async (view, offset) => {
    const body = question(view.state, offset);
    const answer = await request("POST /editor/hover", { body }).catch(noHelp);
    if (!answer?.title) return null;
    const dom = h("div", { class: "hover" }, h("code", {}, answer.title), answer.text && h("p", {}, answer.text));
    return { pos: answer.from, end: answer.to, above: true, create: () => ({ dom }) };
  });

  return [completionList(complete), hover];
}
