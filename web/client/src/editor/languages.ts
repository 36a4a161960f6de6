import { yaml } from "@codemirror/lang-yaml";
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { shell } from "@codemirror/legacy-modes/mode/shell";
import type { Extension } from "@codemirror/state";
import { tags } from "@lezer/highlight";
import { hcl } from "codemirror-lang-hcl";

export function isHCL(name: string): boolean {
  return /\.(tf|tfvars|hcl|tfrc|terraformrc|tfbackend)$/.test(name);
}

/** A template has the language of what it renders. */
function rendered(name: string): string {
  return name.replace(/\.(tftpl|tpl)$/, "");
}

function isYAML(name: string): boolean {
  return /\.ya?ml$/.test(rendered(name));
}

/** YAML forbids indenting with tabs, and `terraform fmt` replaces them. */
export function indentsWithSpaces(name: string): boolean {
  return isHCL(name) || isYAML(name);
}

const colours = HighlightStyle.define([
  { tag: tags.comment, color: "var(--muted)", fontStyle: "italic" },
  { tag: [tags.keyword, tags.typeName, tags.meta], color: "var(--violet)" },
  { tag: [tags.string, tags.labelName], color: "var(--good)" },
  { tag: [tags.number, tags.bool, tags.null, tags.atom], color: "var(--warn)" },
  { tag: [tags.definition(tags.propertyName), tags.definition(tags.variableName)], color: "var(--accent)" },
  { tag: [tags.function(tags.variableName), tags.standard(tags.variableName)], color: "var(--teal)" },
]);

function grammar(name: string): Extension {
  if (isHCL(name)) return hcl();
  if (isYAML(name)) return yaml();
  if (/\.(sh|bash)$/.test(rendered(name))) return StreamLanguage.define(shell);
  return [];
}

export function languageFor(name: string): Extension {
  return [grammar(name), syntaxHighlighting(colours)];
}
