// The Jinja library says what is wrong with a template, but not where. This finds the tag.

import { quote } from "../../text/phrases";
import type { Span } from "../../text/span";
import { JinjaError, parseJinja } from "./jinja";

const OPENERS = /^(if|for|macro|call|filter|generation|set)$/;
const CLOSING = new Map([
  ["{{", "}}"],
  ["{%", "%}"],
  ["{#", "#}"],
]);

export function findSyntaxError(text: string): { span: Span; message: string } | undefined {
  const open: { name: string; span: Span }[] = [];
  const opening = /\{[{%#]/g;
  for (let found = opening.exec(text); found; found = opening.exec(text)) {
    const closing = CLOSING.get(found[0]) ?? "";
    const end = tagEnd(text, found.index + 2, closing);
    if (end === undefined)
      return {
        span: { start: found.index, end: found.index + 2 },
        message: `This ${quote(found[0])} has no ${quote(closing)}.`,
      };
    opening.lastIndex = end;
    const [span, tag] = [{ start: found.index, end }, text.slice(found.index, end)];
    const [, name = ""] = /^\{%[-+]?\s*(\w*)/.exec(tag) ?? [];
    const inner = open.at(-1)?.name;

    let alone = tag;
    if (name.startsWith("end")) {
      if (open.pop()?.name === name.slice(3)) continue;
      return {
        span,
        message: `${quote(name)} closes nothing here${inner ? `: the open block is ${quote(inner)}` : ""}.`,
      };
    } else if (name === "else" || name === "elif") {
      if (inner !== "if" && (inner !== "for" || name === "elif"))
        return { span, message: `${quote(name)} belongs inside an \`if\`.` };
      alone = `{% if true %}${tag}{% endif %}`;
    } else if (OPENERS.test(name) && !(name === "set" && tag.includes("="))) {
      open.push({ name, span });
      alone = `${tag}{% end${name} %}`;
    }
    try {
      parseJinja(alone);
    } catch (error) {
      if (!(error instanceof JinjaError)) throw error;
      return { span, message: `This is not valid Jinja: ${error.message.replace(/\.$/, "")}.` };
    }
  }
  const unclosed = open.at(-1);
  return unclosed && { span: unclosed.span, message: `This block has no ${quote(`{% end${unclosed.name} %}`)}.` };
}

/** A closing mark inside quotes closes nothing. */
function tagEnd(text: string, from: number, closing: string): number | undefined {
  const next = closing === "#}" ? /#\}/g : /'(?:[^'\\]|\\[^])*'|"(?:[^"\\]|\\[^])*"|\}\}(?!\})|%\}|\{%/g;
  next.lastIndex = from;
  for (let found = next.exec(text); found && found[0] !== "{%"; found = next.exec(text))
    if (found[0] === closing) return next.lastIndex;
  return undefined;
}
