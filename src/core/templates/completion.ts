import { stringify } from "yaml";
import { TOKENIZERS } from "../models";
import { completeField } from "./fill";
import { keysOf, type Key } from "./keys";
import type { Completions, Suggestion } from "./kind";
import { KINDS } from "./kinds";
import { holdsFormat, namesColumn, type Outline, type SettingLine } from "./outline";

export interface Surroundings {
  columns(): Promise<readonly string[]>;
  /** The tables and folders whose paths begin like this one. */
  paths(typed: string): Promise<readonly string[]>;
}

/** `before` is the text of line `line` up to the cursor. */
export async function complete(
  outline: Outline,
  line: number,
  before: string,
  around: Surroundings,
): Promise<Completions | undefined> {
  if (line >= outline.bodyLine) return outline.kind?.complete(before, await around.columns());
  const setting = outline.settings.get(line);
  if (!setting || before.length < setting.keyStart) return undefined;
  if (setting.valueStart === undefined)
    return { typed: before.length - setting.keyStart, suggestions: keySuggestions(outline, setting) };
  if (before.length < setting.valueStart) return undefined;
  if (holdsFormat(setting)) return completeField(before, await around.columns());
  const typed = before.slice(setting.valueStart);
  const suggestions = await valueSuggestions(outline, setting, typed, around);
  const gap = before.endsWith(":") ? " " : "";
  const written = ({ label }: Suggestion): string =>
    /^(true|false)$/.test(label) ? label : stringify(label, { lineWidth: 0 }).trimEnd();
  return {
    typed: typed.length,
    suggestions: suggestions.map((own) => ({ ...own, snippet: gap + written(own).replace(/[\\$}]/g, "\\$&") })),
  };
}

function keySuggestions({ kind, settings }: Outline, setting: SettingLine): Suggestion[] {
  if (!kind)
    return setting.path.length > 1
      ? []
      : [{ label: "kind", snippet: "kind: ", help: "How a row becomes tokens.", isOpen: true }];
  const taken = new Set(
    [...settings.values()].flatMap(({ path, valueStart }) => (valueStart === undefined ? [] : path.join("."))),
  );
  const group = setting.path.slice(0, -1).join(".");
  const keys = keysOf(kind.schema).filter(
    ({ path }) => path.slice(0, -1).join(".") === group && !taken.has(path.join(".")),
  );
  // A kind's own keys come after the common ones, and are the likelier to be wanted.
  const rank = ({ isRequired, path }: Key): number => (isRequired ? 0 : /token|^model$/.test(path.join()) ? 2 : 1);
  return keys
    .sort((a, b) => rank(a) - rank(b))
    .map(({ path, isGroup }) => ({
      label: path.at(-1) ?? "",
      snippet: `${path.at(-1)}:${isGroup ? "\n  " : " "}`,
      help: kind.help[path.join(".")],
      isOpen: true,
    }));
}

async function valueSuggestions(
  { kind }: Outline,
  setting: SettingLine,
  typed: string,
  around: Surroundings,
): Promise<Suggestion[]> {
  const key = setting.path.join(".");
  if (key === "kind") return [...KINDS].map(([label, { summary }]) => ({ label, help: summary }));
  if (key === "tokenizer" || key === "model")
    return Object.entries(TOKENIZERS).map(([label, help]) => ({ label, help }));
  if (key === "data") return (await around.paths(typed)).map((label) => ({ label, isOpen: label.endsWith("/") }));
  if (namesColumn(setting)) return (await around.columns()).map((label) => ({ label, isColumn: true }));
  const known = kind && keysOf(kind.schema).find(({ path }) => path.join(".") === key);
  return known?.choices.map((label) => ({ label })) ?? [];
}
