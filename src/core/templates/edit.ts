import { stringify } from "yaml";
import type { Span } from "../text/span";
import { tokenizerKey } from "./compile";
import { TemplateSource } from "./front-matter";

/** The edit that makes a template name another tokenizer. Raises a `Refusal` where its front matter cannot be read. */
export function tokenizerEdit(template: string, name: string): { span: Span; text: string } {
  const source = new TemplateSource(template);
  const value = stringify(name, { lineWidth: 0 }).trimEnd();
  const key = tokenizerKey(source.values);
  // An intent template's `model` is more than its tokenizer.
  if (source.values[key] !== undefined && !(key === "model" && source.values.kind === "intent")) {
    return { span: source.valueSpan([key]), text: value };
  }
  const unset = /^tokenizer:.*/m.exec(template.slice(0, source.body.span.start));
  if (unset) return { span: { start: unset.index, end: unset.index + unset[0].length }, text: `tokenizer: ${value}` };
  return { span: { start: source.opening.end, end: source.opening.end }, text: `\ntokenizer: ${value}` };
}
