import { Refusal } from "../../problems";
import type { FormatString } from "../../python/format-string";
import { typeName } from "../../python/value";
import { findColumn, noSuchColumn, type Cells } from "../../tables/row";
import { count, number, quote } from "../../text/phrases";
import { firstIndex, textOf } from "../../text/span";
import type { Dropped, Sequence } from "../../tokens/model-input";
import { textTokens } from "../../tokens/sequence";
import type { Tokenizer } from "../../tokens/tokenizer";
import type { TemplateSource } from "../front-matter";
import type { QuerySettings } from "./kind";
import { commonPrefixLength, shortenToFit, type Attempt } from "./shorten";

/** The prompt after its cut and before its padding. */
export async function promptSequence(
  format: FormatString,
  cells: Cells,
  settings: QuerySettings,
  tokenizer: Tokenizer,
  source: TemplateSource,
): Promise<Sequence> {
  const { length, truncate_text: separator } = settings;
  const field = settings.truncate_field || "query";
  const column = findColumn(cells.keys(), field);
  if (column === undefined) {
    const subject = settings.truncate_field
      ? "`truncate_field` is wrong."
      : "Set `truncate_field` to the field to cut.";
    throw new Refusal(
      "missing-field",
      source.valueSpan(["truncate_field"]),
      `${subject} ${noSuchColumn(cells.keys(), field)}`,
    );
  }

  const { whole, fitted } = await shortenToFit({ format, cells, column, separator, length, tokenizer });
  const needed = fitted.encoding.ids.length;
  if (needed > length) {
    const { value } = fitted;
    const emptied = value === "" || (Array.isArray(value) && value.length === 0);
    const state = emptied
      ? `Even with ${quote(field)} empty`
      : `${quote(field)} is ${typeName(value)}, which cannot be cut, and`;
    const message = `${state} the prompt needs ${count(needed, "token")} of ${number(length)}. Raise \`length\`, or cut another field.`;
    throw new Refusal("cannot-fit", source.valueSpan(["length"]), message);
  }
  return {
    name: "prompt",
    idsKey: "input_ids",
    source: source.body.span,
    budget: length,
    needed: whole.encoding.ids.length,
    ...fitted.filled,
    tokens: textTokens(tokenizer, fitted.filled, fitted.encoding),
    tracks: {},
    dropped: whole === fitted ? [] : droppedBetween(whole, fitted, `cut to fit length ${length}`),
  };
}

function droppedBetween(whole: Attempt, { filled, encoding: { spans } }: Attempt, reason: string): Dropped[] {
  return filled.parts.flatMap((part, index): Dropped[] => {
    const uncut = textOf(whole.filled.text, whole.filled.parts[index]?.span ?? part.span);
    const kept = textOf(filled.text, part.span);
    if (uncut === kept) return [];
    const same = commonPrefixLength(uncut, kept);
    const before = firstIndex(spans.length, (at) => (spans[at]?.start ?? 0) >= part.span.start + same);
    // A conversion such as `!r` closes the shortened value as it closed the whole one.
    const closing = uncut.endsWith(kept.slice(same)) ? kept.length - same : 0;
    const text = uncut.slice(same, uncut.length - closing);
    return [{ part, text, side: "right", before, tokens: [], position: before, reason }];
  });
}
