// The one place where users' text enters Markdown.

import { visible } from "../core/text/phrases";

/** Hovers draw tables with no space between their columns. */
const CELL_BORDER = " &emsp; | ";

export function escapeMarkdown(text: string): string {
  return visible(text).replace(/[!-/:-@[-`{-~]/g, "\\$&");
}

/** Safe in a table's cell too. Text that could end a code span or a cell is escaped instead. */
export function code(text: string): string {
  const shown = visible(text).replace(/^ +| +$/g, (spaces) => "␣".repeat(spaces.length));
  return /[`|\\]|^$/.test(shown) ? escapeMarkdown(shown) : `\`${shown}\``;
}

/** Cells are Markdown. */
export function table(header: readonly string[], rows: readonly (readonly string[])[]): string {
  const line = (cells: readonly string[]): string => `| ${cells.join(CELL_BORDER)} |`;
  return [line(header), `|${":--|".repeat(header.length)}`, ...rows.map(line)].join("\n");
}

/** A message, which has names between backticks. */
export function message(text: string): string {
  return text
    .split(/`([^`]+)`/)
    .map((piece, index) => (index % 2 ? code(piece) : escapeMarkdown(piece)))
    .join("");
}

/** What these functions wrote, as preformatted text: an editor in a terminal shows escapes and tables as they stand. */
export function preformatted(markdown: string): string {
  const plain = (text: string): string =>
    text.replace(/\\(.)|`([^`]*)`|\*\*|~~/g, (_, escaped?: string, span?: string) => escaped ?? span ?? "");
  const paragraphs = markdown.split("\n\n").map((paragraph) => {
    if (!paragraph.startsWith("| ")) return plain(paragraph);
    const rows = paragraph
      .split("\n")
      .toSpliced(1, 1)
      .map((row) => row.slice(2, -2).split(CELL_BORDER).map(plain));
    const widthOf = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
    return rows
      .map((row) =>
        row
          .map((cell, column) => cell.padEnd(widthOf(column)))
          .join("  ")
          .trimEnd(),
      )
      .join("\n");
  });
  const text = paragraphs.join("\n\n");
  const fence = "`".repeat(Math.max(3, ...(text.match(/`+/g) ?? []).map(({ length }) => length + 1)));
  return `${fence}text\n${text}\n${fence}`;
}
