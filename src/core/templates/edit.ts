import { stringify } from "yaml";
import type { Edit, Fix } from "../problems";
import { quote } from "../text/phrases";
import type { TemplateSource } from "./front-matter";

/** The key that names the tokenizer. */
export function tokenizerKey(settings: { tokenizer?: unknown; model?: unknown }): "tokenizer" | "model" {
  return settings.tokenizer === undefined && settings.model !== undefined ? "model" : "tokenizer";
}

/** The edit that gives a setting a value, and changes nothing else. A key inside a group must be there already. */
export function settingEdit(source: TemplateSource, path: readonly string[], value: string | number | boolean): Edit {
  const text = stringify(value, { lineWidth: 0, blockQuote: false }).trimEnd();
  const current = path.reduce<unknown>(
    (group, key) => (group as Record<string, unknown> | undefined)?.[key],
    source.values,
  );
  if (current !== undefined) return { span: source.valueSpan(path), text };
  const line = `${path.join(".")}: ${text}`;
  const unset = new RegExp(`^${path.join(".")}:.*`, "m").exec(source.text.slice(0, source.closing.start));
  if (unset) return { span: { start: unset.index, end: unset.index + unset[0].length }, text: line };
  return { span: { start: source.closing.start, end: source.closing.start }, text: `${line}\n` };
}

export function settingFix(source: TemplateSource, path: readonly string[], value: string | number | boolean): Fix {
  return { title: `Set ${quote(`${path.join(".")}: ${value}`)}`, edits: [settingEdit(source, path, value)] };
}

export function tokenizerEdit(source: TemplateSource, name: string): Edit {
  // An intent template's tokenizer is its model's.
  const key = tokenizerKey(source.values.kind === "intent" ? { model: "", ...source.values } : source.values);
  return settingEdit(source, [key], name);
}
