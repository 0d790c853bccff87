// Fills a format string with a row, and keeps track of which text came from where.

import { problem, Refusal, type Problem } from "../problems";
import { fieldsOf, formatField, type Field, type FormatString } from "../python/format-string";
import { FormatError, type Value } from "../python/value";
import { findColumn, noSuchColumn, type Cells } from "../tables/row";
import { quote } from "../text/phrases";
import { overlaps, type Span } from "../text/span";
import type { Part, Token } from "../tokens/model-input";
import type { PartedText } from "../tokens/sequence";
import type { Tokenizer } from "../tokens/tokenizer";

export function columnFor(cells: Cells, name: string, span: Span): string {
  const column = cells.has(name) ? name : findColumn(cells.keys(), name);
  if (column === undefined) throw new Refusal("missing-field", span, noSuchColumn(cells.keys(), name));
  return column;
}

export function fillField(field: Field, cells: Cells): string {
  const valueOf = ({ name, source }: Field): Value => cells.get(columnFor(cells, name, source)) ?? null;
  try {
    return formatField(field, valueOf);
  } catch (error) {
    if (!(error instanceof FormatError)) throw error;
    throw new Refusal("field-format", field.source, `${quote(field.name)} cannot be filled in. ${error.message}`);
  }
}

/** The result has one part for each part of `format`. */
export function fill(format: FormatString, cells: Cells): PartedText {
  let text = "";
  const parts = format.map((part): Part => {
    const start = text.length;
    text += part.kind === "literal" ? part.text : fillField(part, cells);
    const span = { start, end: text.length };
    return part.kind === "literal"
      ? { kind: "template", name: "template", span, source: part.source }
      : { kind: "field", name: part.name, span, source: part.source };
  });
  return { text, parts };
}

/** What is odd about a row that could be filled in. */
export function fillWarnings(format: FormatString, cells: Cells): Problem[] {
  return fieldsOf(format).flatMap(({ name, source }) => {
    const column = columnFor(cells, name, source);
    if (column !== name) {
      const message = `The data spells this field ${quote(column)}. Python's \`format\` would not find ${quote(name)}.`;
      return [problem("field-spelling", source, message)];
    }
    if (cells.get(column) !== null) return [];
    return [problem("null-field", source, `${quote(name)} has no value, so the model reads the word \`None\`.`)];
  });
}

/** One warning for each field in which text such as `<|endoftext|>` became a control token. */
export function controlTokenWarnings(tokenizer: Tokenizer, { parts }: PartedText, tokens: readonly Token[]): Problem[] {
  const controls = tokens.filter(({ id }) => tokenizer.isSpecial(id) && id !== tokenizer.unknownId);
  return parts.flatMap(({ kind, name, span, source }) => {
    const found =
      kind === "field" && controls.find(({ origin }) => origin.kind === "text" && overlaps(origin.span, span));
    if (!found) return [];
    const message = `${quote(name)} holds ${quote(found.piece)}, which becomes the control token ${found.id}. To read it as text, set \`split_special_tokens: true\`.`;
    return [problem("special-token-in-data", source, message)];
  });
}
