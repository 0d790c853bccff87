// The training code shortens a field step by step and tokenizes the whole prompt after each step. This takes the same
// steps and stops at the same one, but tokenizes only the steps that might fit. A binary search would not do: a
// shorter text can have more tokens.

import { fieldsOf, isPlain, type FormatString } from "../../python/format-string";
import type { Value } from "../../python/value";
import { findColumn, type Cells } from "../../tables/row";
import { previousCharacter } from "../../text/offsets";
import { textOf } from "../../text/span";
import type { PartedText } from "../../tokens/sequence";
import { SettledTokens } from "../../tokens/settled";
import type { Encoding, Tokenizer } from "../../tokens/tokenizer";
import { fill, fillField } from "../fill";

export interface Shortening {
  readonly format: FormatString;
  readonly cells: Cells;
  readonly column: string;
  /** Each step cuts at its last occurrence; without one, a step takes off one character. */
  readonly separator: string | undefined;
  readonly length: number;
  readonly tokenizer: Tokenizer;
}

export interface Attempt {
  readonly value: Value;
  readonly filled: PartedText;
  readonly encoding: Encoding;
}

/** `fitted` is the first step that fits, or else the last step, which is still too long. */
export async function shortenToFit(job: Shortening): Promise<{ whole: Attempt; fitted: Attempt }> {
  const attempt = async (value: Value): Promise<Attempt> => {
    const filled = fill(job.format, withValue(job, value));
    return { value, filled, encoding: await job.tokenizer.encode(filled.text) };
  };
  const whole = await attempt(job.cells.get(job.column) ?? null);
  if (whole.encoding.ids.length <= job.length) return { whole, fitted: whole };

  let latest = whole;
  let fewestTokens = lowerBound(job, latest);
  let shortest = whole.value;
  for (shortest of steps(whole.value, job.separator)) {
    if (fewestTokens(shortest) > job.length) continue;
    latest = await attempt(shortest);
    if (latest.encoding.ids.length <= job.length) break;
    fewestTokens = lowerBound(job, latest);
  }
  return { whole, fitted: latest.value === shortest ? latest : await attempt(shortest) };
}

function withValue({ cells, column }: Shortening, value: Value): Cells {
  return new Map(cells).set(column, value);
}

function* steps(value: Value, separator: string | undefined): Generator<Value> {
  if (typeof value === "string") {
    let found = separator ? 0 : -1;
    for (let end = value.length; end > 0;) {
      if (separator && found >= 0) found = value.slice(0, end).lastIndexOf(separator);
      end = found >= 0 ? found : previousCharacter(value, end);
      yield value.slice(0, end);
    }
  } else if (Array.isArray(value) && !separator) {
    for (let end = value.length - 1; end >= 0; end--) yield value.slice(0, end);
  }
}

/** From one tokenized step, the fewest tokens that a later step can have: those in the text that both share. */
function lowerBound(job: Shortening, { filled, encoding }: Attempt): (value: Value) => number {
  const settled = new SettledTokens(filled.text, encoding, job.tokenizer.longestAddedToken);
  const changing = filled.parts.flatMap(({ span }, index) => {
    const field = job.format[index];
    if (field?.kind !== "field") return [];
    const reads = fieldsOf([field]).some(({ name }) => findColumn(job.cells.keys(), name) === job.column);
    return reads ? [{ field, span, text: textOf(filled.text, span) }] : [];
  });

  return (value) => {
    let tokens = 0;
    let start = 0;
    for (const { field, span, text } of changing) {
      let shared: number;
      if (isPlain(field) && typeof value === "string") {
        shared = value.length;
      } else {
        const shorter = fillField(field, withValue(job, value));
        if (shorter === text) continue;
        shared = commonPrefixLength(text, shorter);
      }
      tokens += settled.within(start, span.start + shared);
      start = span.end === 0 ? 1 : span.end;
    }
    return tokens + settled.within(start, Infinity);
  };
}

export function commonPrefixLength(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a.charCodeAt(length) === b.charCodeAt(length)) length++;
  return length;
}
