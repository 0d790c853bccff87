import { Failure } from "../problems";
import { JsonError, parseJson } from "../python/json";
import { str, typeName } from "../python/value";
import { number } from "../text/phrases";

export const MAX_LABELS = 1000;

/** A JSON array of names, or one name a line. */
export function parseLabelList(text: string, fileName: string): string[] {
  if (!/^\s*\[\s*(["\d\]]|$)/.test(text) && !/\.json$/i.test(fileName)) {
    return text.split(/\r\n?|\n/).flatMap((line) => line.trim() || []);
  }
  try {
    const list = parseJson(text);
    if (!Array.isArray(list)) throw new JsonError(`it holds ${typeName(list)}`);
    return list.map((name, index) => {
      if (typeof name !== "object") return str(name);
      throw new JsonError(`item ${number(index + 1)} is ${typeName(name)}`);
    });
  } catch (error) {
    if (!(error instanceof JsonError)) throw error;
    throw new Failure(`${fileName} is not a JSON list of label names: ${error.message}.`);
  }
}

/** The labels that a cell names: `card, refund` is two where both are labels, and otherwise one. */
export function labelsIn(cell: string, known: { has(label: string): boolean }): string[] {
  const names = cell.split(",").map((name) => name.trim());
  return names.length > 1 && names.every((name) => known.has(name)) ? names : [cell];
}

/** The label set of a column with these distinct values. */
export function labelSetOf(cells: readonly string[]): string[] {
  const known = new Set(cells);
  return cells.filter((cell) => labelsIn(cell, known).length === 1);
}
