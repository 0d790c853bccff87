import { peek } from "../text/peek";
import { number, quote } from "../text/phrases";
import { detectLayout, enoughForLayout, type LayoutSettings } from "./layout";
import { contentOf, headerOf, isBlankRecord, splitRecords } from "./records";
import type { Row } from "./row";

/** Streams the rows of CSV, TSV, JSON Lines or a JSON array. */
export async function* readRows(
  chunks: AsyncIterable<string> | Iterable<string>,
  fileName: string,
  note?: (message: string) => void,
  settings?: LayoutSettings,
): AsyncGenerator<Row> {
  const [start, text] = await peek(chunks, enoughForLayout());
  const layout = detectLayout(start.join(""), fileName, settings);
  if (layout.title)
    note?.(`${quote(layout.title)} is taken for a title, and line ${number(layout.headerLine)} for the header.`);
  let header = layout.format === "delimited" ? undefined : ([] as readonly string[]);
  let rowNumber = 0;
  for await (const records of splitRecords(text, layout)) {
    for (const record of records) {
      if (isBlankRecord(record)) continue;
      if (layout.delimiter === "\t" && "cells" in record && record.cells.some((cell) => /\t.*\r?\n/.test(cell)))
        note?.(
          `Quotes join line ${number(record.line)} and the next into one row, as they do in Python. Is a quote stray?`,
        );
      const isHeader = !header && layout.headerLine > 0;
      header ??= headerOf(record, layout);
      if (isHeader && header.length > 1 && header.slice(1).every((name) => name.startsWith(" ")))
        note?.(
          "A space follows each separator. It is part of the cell, as it is in Python, and a quote after it is text.",
        );
      if (!isHeader) yield { number: ++rowNumber, line: record.line, ...contentOf(record, header) };
    }
  }
}
