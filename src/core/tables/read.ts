import { Failure } from "../problems";
import { JsonError, parseJson } from "../python/json";
import { typeName, type Value } from "../python/value";
import { splitLines, type Line } from "../text/lines";
import { peek } from "../text/peek";
import { count, number, quote } from "../text/phrases";
import { DelimitedParser, type DelimitedRecord } from "./delimited";
import { detectDialect, isBlank } from "./dialect";
import { splitJsonArray, type JsonRecord } from "./json-array";
import type { Cells, Row } from "./row";

const SAMPLE_LINES = 200;

type Content = { cells: Cells } | { error: string };

/** Streams the rows of CSV, TSV, JSON Lines or a JSON array. The content decides which; the name only breaks ties. */
export async function* readRows(
  chunks: AsyncIterable<string>,
  fileName: string,
  note?: (message: string) => void,
): AsyncGenerator<Row> {
  const [start, text] = await peek(chunks, (seen) => seen.join("").trim().length > 20);
  const opening = start.join("").trimStart();
  if (/^\{[ \t]*[\r\n]/.test(opening)) {
    throw new Failure(
      "It holds one JSON object over several lines. Rows must be an array of objects, or one object a line.",
    );
  }
  const isJsonLines = /\.(jsonl|ndjson)$/i.test(fileName);
  const contents = (isJsonLines ? /^\[\s*\{/ : /^\[\s*[{"\]]/).test(opening)
    ? jsonContents(splitJsonArray(text))
    : isJsonLines || /^\{\s*["}]/.test(opening)
      ? jsonContents(splitLines(text))
      : delimitedContents(splitLines(text), /\.(tsv|tab)$/i.test(fileName) ? "\t" : ",", note);
  let rowNumber = 0;
  for await (const content of contents) yield { number: ++rowNumber, ...content };
}

async function* jsonContents(
  batches: AsyncIterable<(JsonRecord | Line)[]>,
): AsyncGenerator<Content & { line: number }> {
  for await (const batch of batches) {
    for (const record of batch) {
      const line = "line" in record ? record.line : record.number;
      if (record.text.trim()) yield { line, ...jsonContent(record.text, line) };
    }
  }
}

function jsonContent(text: string, line: number): Content {
  try {
    const value = parseJson(text);
    if (value instanceof Map) return { cells: value };
    // The training code takes a bare string as its one field.
    if (typeof value === "string") return { cells: new Map([["query", value]]) };
    return { error: `Line ${number(line)} holds ${typeName(value)}, not an object with fields.` };
  } catch (error) {
    if (!(error instanceof JsonError)) throw error;
    return { error: `Line ${number(line)} is not valid JSON: ${error.message}.` };
  }
}

async function* delimitedContents(
  batches: AsyncIterable<Line[]>,
  expected: string,
  note: ((message: string) => void) | undefined,
): AsyncGenerator<Content & { line: number }> {
  const [sample, all] = await peek(batches, (seen) => seen.flat().length >= SAMPLE_LINES);
  const { delimiter, headerLine } = detectDialect(sample.flat().slice(0, SAMPLE_LINES), expected);
  const parser = new DelimitedParser(delimiter);
  let header: string[] | undefined;
  const title = sample
    .flat()
    .find((line) => line.number < headerLine && /[\p{L}\p{N}]/u.test(line.text) && !/^"?sep=/i.test(line.text));
  if (title) note?.(`${quote(title.text)} is taken for a title, and line ${number(headerLine)} for the header.`);

  function* contents(records: DelimitedRecord[]): Generator<Content & { line: number }> {
    for (const record of records) {
      if ("error" in record) {
        if (!header) throw new Failure(`The header cannot be read. ${record.error}`);
        yield record;
      } else if (!isBlank(record.cells)) {
        if (delimiter === "\t" && record.cells.some((cell) => /\t.*\r?\n/.test(cell))) {
          note?.(
            `Quotes join line ${number(record.line)} and the next into one row, as they do in Python. Is a quote stray?`,
          );
        }
        if (header) yield { line: record.line, ...nameCells(header, record.cells, record.line) };
        else header = checkHeader(record.cells, record.line);
      }
    }
  }

  for await (const lines of all) {
    const table = lines.filter((line) => line.number >= headerLine);
    yield* contents(parser.push(table, false));
  }
  yield* contents(parser.push([], true));
}

function checkHeader(names: string[], line: number): string[] {
  const seen = new Set<string>();
  for (const name of names.filter((name) => name.trim())) {
    if (seen.has(name)) throw new Failure(`The header on line ${number(line)} names ${quote(name)} twice: rename one.`);
    seen.add(name);
  }
  return names;
}

function nameCells(header: string[], cells: string[], line: number): Content {
  if (!isBlank(cells.slice(header.length))) {
    const counts = `${count(cells.length, "cell")} where the header has ${number(header.length)}`;
    return { error: `Line ${number(line)} has ${counts}. Put quotes around a cell that holds the separator.` };
  }
  // Python's DictReader fills a short row with None.
  const named = header.map((name, index): [string, Value] => [name, cells[index] ?? null]);
  return { cells: new Map(named.filter(([name]) => name.trim())) };
}
