// A table's text as records that know their place in it, and a record as a row's cells.

import { Failure } from "../problems";
import { JsonError, parseJson } from "../python/json";
import { typeName, type Value } from "../python/value";
import { splitLines } from "../text/lines";
import { count, number, quote } from "../text/phrases";
import type { Span } from "../text/span";
import { DelimitedParser } from "./delimited";
import { isBlank } from "./dialect";
import { splitJsonArray } from "./json-array";
import type { Layout } from "./layout";
import type { Cells } from "./row";

/** Its span leaves out the line break or comma after it. */
export type RawRecord = Span & { readonly line: number } & (
    { readonly cells: readonly string[] } | { readonly json: string } | { readonly error: string }
  );

export type Content = { readonly cells: Cells } | { readonly error: string };

/** With `firstLine`, the text is a run of whole records from the middle of a file. A delimited file's first is its header. */
export async function* splitRecords(
  chunks: AsyncIterable<string> | Iterable<string>,
  { format, delimiter, headerLine }: Layout,
  firstLine?: number,
): AsyncGenerator<RawRecord[]> {
  if (format === "array") {
    yield* splitJsonArray(chunks, firstLine);
    return;
  }
  const parser = new DelimitedParser(delimiter);
  for await (const lines of splitLines(chunks, firstLine)) {
    yield format === "lines"
      ? lines.map(({ number: line, start, text }) => ({ line, start, end: start + text.length, json: text }))
      : parser.push(
          (lines[0]?.number ?? 0) >= headerLine ? lines : lines.filter((line) => line.number >= headerLine),
          false,
        );
  }
  yield parser.push([], true);
}

export function isBlankRecord(record: RawRecord): boolean {
  return "cells" in record ? isBlank(record.cells) : "json" in record && !record.json.trim();
}

/** The names of the columns, from a delimited file's first record, which is a row too where there is no header. */
export function headerOf(record: RawRecord, { headerLine }: Layout): readonly string[] {
  if (!("cells" in record)) throw new Failure(`The header cannot be read. ${"error" in record ? record.error : ""}`);
  if (headerLine === 0) return record.cells.map((_, index) => `column ${index + 1}`);
  const seen = new Set<string>();
  for (const name of record.cells.filter((name) => name.trim())) {
    if (seen.has(name))
      throw new Failure(`The header on line ${number(record.line)} names ${quote(name)} twice: rename one.`);
    seen.add(name);
  }
  return record.cells;
}

export function fitsHeader(cells: readonly string[], header: readonly string[]): boolean {
  return cells.length <= header.length || isBlank(cells.slice(header.length));
}

export function contentOf(record: RawRecord, header: readonly string[]): Content {
  if ("error" in record) return { error: record.error };
  if ("json" in record) return jsonContent(record.json, record.line);
  const { cells, line } = record;
  if (!fitsHeader(cells, header)) {
    const counts = `${count(cells.length, "cell")} where the header has ${number(header.length)}`;
    return { error: `Line ${number(line)} has ${counts}. Put quotes around a cell that holds the separator.` };
  }
  // Python's DictReader fills a short row with None.
  const named = header.map((name, index): [string, Value] => [name, cells[index] ?? null]);
  return { cells: new Map(named.filter(([name]) => name.trim())) };
}

/** The training code takes a bare string as a row with this one field. */
export const BARE_FIELD = "query";

function jsonContent(text: string, line: number): Content {
  try {
    const value = parseJson(text);
    if (value instanceof Map) return { cells: value };
    if (typeof value === "string") return { cells: new Map([[BARE_FIELD, value]]) };
    return { error: `Line ${number(line)} holds ${typeName(value)}, not an object with fields.` };
  } catch (error) {
    if (!(error instanceof JsonError)) throw error;
    return { error: `Line ${number(line)} is not valid JSON: ${error.message}.` };
  }
}
