import { stringify } from "yaml";
import type { Span } from "../text/span";
import { tokenizerKey } from "./compile";
import { TemplateSource } from "./front-matter";

/** The edit that makes a template name another tokenizer. Raises a `Refusal` where its front matter cannot be read. */
export function tokenizerEdit(template: string, name: string): { span: Span; text: string } {
  const source = new TemplateSource(template);
  const value = stringify(name, { lineWidth: 0 }).trimEnd();
  // An intent template's tokenizer is its model's.
  const key = tokenizerKey(source.values.kind === "intent" ? { model: "", ...source.values } : source.values);
  if (source.values[key] !== undefined) return { span: source.valueSpan([key]), text: value };
  const unset = new RegExp(`^${key}:.*`, "m").exec(template.slice(0, source.closing.start));
  if (unset) return { span: { start: unset.index, end: unset.index + unset[0].length }, text: `${key}: ${value}` };
  return { span: { start: source.opening.end, end: source.opening.end }, text: `\n${key}: ${value}` };
}
