// biome-ignore-all lint/suspicious/noControlCharactersInRegex: they are this file's subject
import { type Child, h } from "../lib/dom";

const graphicRendition = /\x1b\[([\d;]*)m/;
const otherControls = /\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)|\x1b\(B|[\0-\x08\v\f\x0e-\x1f\x7f]/g;

/** The theme's tones for black, red, green, yellow, blue, magenta, cyan and white. */
const tones = ["faint", "bad", "good", "warn", "accent", "violet", "accent", ""];

interface Style {
  tone: string;
  bold: boolean;
}

function restyle(style: Style, parameters: string): Style {
  // The 256 and the true colours have no tone, and take the numbers after them along.
  const codes = parameters.replace(/\b([34])8;(?:5;\d+|2;\d+;\d+;\d+)/g, "$19").split(";");
  return codes.map(Number).reduce(applyCode, style);
}

function applyCode(style: Style, code: number): Style {
  if (code === 0) return { tone: "", bold: false };
  if (code === 1) return { ...style, bold: true };
  if (code === 22) return { ...style, bold: false };
  const isColour = (code >= 30 && code <= 39) || (code >= 90 && code <= 97);
  return isColour ? { ...style, tone: tones[code % 10] ?? "" } : style;
}

function overprint(line: string): string {
  return line.split("\r").reduce((under, over) => over + under.slice(over.length));
}

/** Drops control codes, and lets a carriage return write over its line. */
export function printable(text: string): string {
  const bare = text.replace(otherControls, "");
  return bare.includes("\r") ? bare.split("\n").map(overprint).join("\n") : bare;
}

export function hasColours(text: string): boolean {
  return graphicRendition.test(text);
}

export function withColours(text: string): Child[] {
  let style: Style = { tone: "", bold: false };
  return text.split(graphicRendition).map((part, index) => {
    if (index % 2) {
      style = restyle(style, part);
      return null;
    }
    const classes = `${style.tone} ${style.bold ? "strong" : ""}`.trim();
    return classes && part ? h("span", { class: `line ${classes}` }, printable(part)) : printable(part);
  });
}
