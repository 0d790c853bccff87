import { Failure } from "../problems";
import type { Line } from "../text/lines";
import { detectDialect } from "./dialect";

const SAMPLE_LINES = 200;

export interface Layout {
  readonly format: "delimited" | "lines" | "array";
  /** These two are for `delimited`. Lines above the header are a title; 0 is for a table with no header. */
  readonly delimiter: string;
  readonly headerLine: number;
  /** The first line that is passed over as a title. */
  readonly title?: string;
}

/** What the user knows better than the content shows, under its names in `labelwright.json`. */
export interface LayoutSettings {
  readonly separator?: string;
  readonly header_line?: number;
}

/** Tells, as each chunk of a file's start comes, whether there is now enough of it for `detectLayout`. */
export function enoughForLayout(): (seen: readonly string[]) => boolean {
  let [breaks, length] = [0, 0];
  return (seen) => {
    breaks += seen.at(-1)?.match(/\r\n?|\n/g)?.length ?? 0;
    length += seen.at(-1)?.length ?? 0;
    return breaks > 2 * SAMPLE_LINES || length > 2 ** 20;
  };
}

/** The content decides the format; the name only breaks ties. */
export function detectLayout(start: string, fileName: string, settings: LayoutSettings = {}): Layout {
  const opening = start.trimStart();
  const json = (format: Layout["format"]): Layout => ({ format, delimiter: ",", headerLine: 0 });
  if (/^\{[ \t]*[\r\n]/.test(opening))
    throw new Failure(
      "It holds one JSON object over several lines. Rows must be an array of objects, or one object a line.",
    );
  const isJsonLines = /\.(jsonl|ndjson)$/i.test(fileName);
  if ((isJsonLines ? /^\[\s*\{/ : /^\[\s*[{"\]]/).test(opening)) return json("array");
  if (isJsonLines || /^\{\s*["}]/.test(opening)) return json("lines");

  const lines = start
    .split(/\r\n?|\n/, SAMPLE_LINES)
    .map((text, index): Line => ({ number: index + 1, start: 0, text, ending: "\n" }));
  const below = lines.slice(Math.max(0, (settings.header_line ?? 0) - 1));
  const found = detectDialect(below, /\.(tsv|tab)$/i.test(fileName) ? "\t" : ",", settings.separator);
  const headerLine = settings.header_line ?? found.headerLine;
  const title = lines.find(
    ({ number, text }) => number < headerLine && /[\p{L}\p{N}]/u.test(text) && !/^"?sep=/i.test(text),
  );
  return {
    format: "delimited",
    delimiter: found.delimiter,
    headerLine,
    title: settings.header_line === undefined ? title?.text : undefined,
  };
}
