import type { CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import type { EditorState, Extension } from "@codemirror/state";
import { hoverTooltip } from "@codemirror/view";
import { h } from "../lib/dom";
import { request } from "../lib/http";
import { completionList } from "./completion";
import type { Completions, Explanation, Files } from "./types";

// These order only words that match equally well. An exact match leads by 100.
const boosts: Record<string, number> = { keyword: 1, function: -1 };

/** Completion and hover text for one HCL file, from the providers' schemas on the server. */
export function schemaHelp(file: string, files: () => Files): Extension {
  // Help is a convenience: when it cannot be had, typing simply goes on.
  const query = <T>(what: string, state: EditorState, offset: number) =>
    request<T>("POST", `/editor/${what}`, { files: { ...files(), [file]: state.doc.toString() }, file, offset }).catch(
      () => undefined,
    );

  async function complete(context: CompletionContext): Promise<CompletionResult | null> {
    if (context.state.readOnly) return null;
    if (!context.explicit && !context.matchBefore(/[A-Za-z_][\w-]*|[\w\]]\./)) return null;
    const answer = await query<Completions>("complete", context.state, context.pos);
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
    const answer = await query<Explanation>("hover", view.state, offset);
    if (!answer?.title) return null;
    const dom = h("div", { class: "hover" }, h("code", {}, answer.title), answer.text && h("p", {}, answer.text));
    return { pos: answer.from, end: answer.to, above: true, create: () => ({ dom }) };
  });

  return [completionList(complete), hover];
}
