import type { Line } from "../text/lines";
import { isUsualName } from "./columns";
import { DelimitedParser } from "./delimited";

export interface Dialect {
  readonly delimiter: string;
  /** Lines above this one are a title or a `sep=` line. */
  readonly headerLine: number;
}

const DELIMITERS = [",", "\t", ";", "|"];
const MOST_TITLE_ROWS = 10;

export function isBlank(cells: readonly string[]): boolean {
  return cells.every((cell) => cell.trim() === "");
}

/** Finds the separator and the header from a table's first lines. `expected` is what the file's name suggests. */
export function detectDialect(sample: readonly Line[], expected: string, given?: string): Dialect {
  const written = /^"?sep=(.)"?$/i.exec(sample[0]?.text ?? "")?.[1];
  const [declared, lines] = [given ?? written, written ? sample.slice(1) : sample];
  const candidates = declared ? [declared] : [expected, ...DELIMITERS.filter((other) => other !== expected)];
  const [best] = candidates.flatMap((delimiter) => fit(lines, delimiter) ?? []).sort((a, b) => b.share - a.share);
  // A table of one column has no separator to find.
  return best ?? { delimiter: declared ?? expected, headerLine: lines.find((line) => line.text.trim())?.number ?? 1 };
}

function fit(lines: readonly Line[], delimiter: string): (Dialect & { share: number }) | undefined {
  const records = new DelimitedParser(delimiter)
    .push(lines, false)
    .flatMap((record) => ("cells" in record && !isBlank(record.cells) ? [record] : []));
  const filled = (cells: string[]): number => cells.filter((cell) => cell.trim()).length;
  const asWideAs = (index: number): number =>
    records.slice(index + 1).filter(({ cells }) => cells.length === records[index]?.cells.length).length;

  const headers = records.slice(0, MOST_TITLE_ROWS + 1).flatMap(({ cells, line }, index) => {
    // A title fills one cell. So does the header of an index column and a text column, but not its first cell.
    if (filled(cells) < 2 && (cells.length !== 2 || cells[0]?.trim())) return [];
    return [{ cells, line, index, agreeing: asWideAs(index), below: records.length - index - 1 }];
  });
  const [first] = headers;
  const usualNames = (cells: readonly string[] = []): number => cells.filter(isUsualName).length;
  const named = headers.find(({ cells }) => usualNames(cells) > 1 && usualNames(first?.cells) === 0);
  // A title may hold the separator by chance; the rows below it then have another width.
  const header = named ?? (first?.agreeing === 0 ? (headers.find(({ agreeing }) => agreeing > 1) ?? first) : first);
  if (header && header.index > 0 && usualNames(header.cells) === 0 && usualNames(records[0]?.cells) === 1)
    return undefined;
  if (!header) return undefined;
  // Below a lone name, sentences with commas are the rows of a one-column table, not a header and its rows.
  const looksLikeNames = header.cells.every((cell) => cell.length <= 64 && !/^\s|[?!.]$/.test(cell));
  if (header.index > 0 && usualNames(header.cells) < 2 && !(looksLikeNames && header.agreeing > header.below * 0.8))
    return undefined;
  return { delimiter, headerLine: header.line, share: (header.agreeing + 1) / records.length };
}
