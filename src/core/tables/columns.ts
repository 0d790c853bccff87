import { str } from "../python/value";
import { findColumn, type Cells } from "./row";

const TEXT_NAMES = ["text", "query", "utterance", "sentence", "message", "question", "input", "content", "prompt"];
const LABEL_NAMES = ["label_text", "label", "intent", "category", "class", "labels", "target", "topic", "tag"];

export function columnsOf(sample: readonly Cells[]): string[] {
  return [...new Set(sample.flatMap((cells) => [...cells.keys()]))];
}

/** A cell as text: empty where it is missing or null. */
export function cellText(cells: Cells, column: string): string {
  return str(cells.get(column) ?? "");
}

function firstNamed(columns: readonly string[], names: readonly string[]): string | undefined {
  return names.map((name) => findColumn(columns, name)).find((column) => column !== undefined);
}

export function isUsualName(name: string): boolean {
  return [TEXT_NAMES, LABEL_NAMES].some((names) => names.includes(name.trim().toLowerCase()));
}

/** A column with a usual name for text, or else the one with the most words that is not named like labels. */
export function guessTextColumn(sample: readonly Cells[], except?: string): string | undefined {
  const columns = columnsOf(sample).filter((column) => column !== except);
  const size = (column: string): number =>
    sample.reduce((sum, cells) => {
      const text = cellText(cells, column);
      return sum + text.split(/\s+/).length + text.length / 10;
    }, 0);
  const unnamed = columns.filter((column) => !isUsualName(column));
  return firstNamed(columns, TEXT_NAMES) ?? unnamed.sort((a, b) => size(b) - size(a))[0];
}

/** A column with a usual name for labels, or else the only one whose values repeat. */
export function guessLabelColumn(sample: readonly Cells[], textColumn: string): string | undefined {
  const columns = columnsOf(sample).filter((column) => column !== textColumn);
  const repeating = columns.filter((column) => {
    const values = sample.map((cells) => cellText(cells, column)).filter((value) => value !== "");
    return values.some((value) => /\p{L}/u.test(value)) && new Set(values).size <= values.length / 2;
  });
  return firstNamed(columns, LABEL_NAMES) ?? (repeating.length === 1 ? repeating[0] : undefined);
}
