import { Failure } from "../problems";
import { number } from "./phrases";

/** The longest line or record that any reader takes, in UTF-16 units. */
export const MAX_RECORD_LENGTH = 32 * 2 ** 20;

export interface Line {
  /** From 1. */
  readonly number: number;
  /** Where it starts in all the text that was split. */
  readonly start: number;
  readonly text: string;
  /** The line break as it stands; empty on a last line that has none. */
  readonly ending: string;
}

/** A copy to remember: `text` itself keeps alive the whole chunk of the file that it was sliced from. */
export function detached(text: string): string {
  return ` ${text}`.slice(1);
}

export function recordTooLong(line: number): Failure {
  return new Failure(`Line ${number(line)} is longer than the limit of ${number(MAX_RECORD_LENGTH)} characters.`);
}

/** Splits at LF, CRLF and CR, as Python and the editor do. Lines come in batches: an await for each would be slow. */
export async function* splitLines(
  chunks: AsyncIterable<string> | Iterable<string>,
  firstLine = 1,
): AsyncGenerator<Line[]> {
  let lineNumber = firstLine;
  let offset = 0;
  let pending = "";
  let heldReturn = "";
  for await (const next of chunks) {
    const whole = heldReturn + next;
    // A CR at the end of a chunk may be the first half of a CRLF.
    heldReturn = whole.endsWith("\r") ? "\r" : "";
    const chunk = heldReturn ? whole.slice(0, -1) : whole;
    const lines: Line[] = [];
    let start = 0;
    for (const { 0: ending, index } of chunk.matchAll(/\r\n?|\n/g)) {
      const text = pending + chunk.slice(start, index);
      lines.push({ number: lineNumber++, start: offset, text, ending });
      offset += text.length + ending.length;
      pending = "";
      start = index + ending.length;
    }
    pending += chunk.slice(start);
    if (lines.length > 0) yield lines;
    if (pending.length > MAX_RECORD_LENGTH) throw recordTooLong(lineNumber);
  }
  if (pending || heldReturn) yield [{ number: lineNumber, start: offset, text: pending, ending: heldReturn }];
}
