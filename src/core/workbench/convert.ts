// The sheet in another format, for Save As.

import { Failure } from "../problems";
import type { Layout } from "../tables/layout";
import type { Cells } from "../tables/row";
import { delimitedCell } from "../tables/write-delimited";
import { keyOf } from "./cell-key";
import { shownText } from "./operations";
import type { Sheet, SheetRow } from "./sheet";

export type Format = Pick<Layout, "format" | "delimiter">;

/** Undefined for a name that suggests none. */
export function formatOfName(name: string): Format | undefined {
  if (/\.(csv|tsv|tab)$/i.test(name)) return { format: "delimited", delimiter: /\.csv$/i.test(name) ? "," : "\t" };
  if (/\.(jsonl|ndjson|json)$/i.test(name))
    return { format: /\.json$/i.test(name) ? "array" : "lines", delimiter: "," };
  return undefined;
}

export async function* convertedText(sheet: Sheet, { format, delimiter }: Format): AsyncGenerator<string> {
  const { base, columns } = sheet;
  const line = (texts: readonly string[]): string =>
    `${texts.map((text) => delimitedCell(text, delimiter)).join(delimiter)}\n`;
  let rows = 0;
  function textOf({ content }: SheetRow): string {
    if ("error" in content)
      throw new Failure(
        `A malformed row cannot be put into another format. ${content.error} Mend or delete the row first.`,
      );
    const cells: Cells = content.cells;
    if (format === "delimited") return line(columns.map((column) => shownText(cells.get(column))));
    const record = keyOf(new Map(cells));
    return format === "lines" ? `${record}\n` : `${rows++ > 0 ? "," : ""}\n  ${record}`;
  }

  yield format === "delimited" ? line(columns) : format === "array" ? "[" : "";
  for (const block of base.blocks) {
    const own = await base.rowsIn(block, await base.source.read(block.start, block.end));
    yield own.map((row) => (sheet.edits.deleted.has(row.id) ? "" : textOf(sheet.edited(row.id, row)))).join("");
  }
  yield (
    sheet
      .addedIds()
      .map((id) => textOf(sheet.edited(id, undefined)))
      .join("") + (format === "array" ? "\n]\n" : "")
  );
}
