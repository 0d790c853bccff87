import { Failure } from "../problems";
import { JsonError, parseJson } from "../python/json";
import { groupBy } from "../group";
import { str, typeName, type Value } from "../python/value";
import { number, quoteAll } from "../text/phrases";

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
function labelsIn(cell: string, known: { has(label: string): boolean }): string[] {
  const names = cell.split(",").map((name) => name.trim());
  return names.length > 1 && names.every((name) => known.has(name)) ? names : [cell];
}

/** The label set of a column with these distinct values, where `listed` are known to be labels. */
export function labelSetOf(cells: readonly string[], listed: readonly string[] = []): string[] {
  const known = new Set([...cells, ...listed]);
  return cells.filter((cell) => labelsIn(cell, known).length === 1);
}

const NUMBERS = /^\s*(-1|0|[1-9]\d*)(\.0)?\s*(,\s*\d+\s*)*$/;

/**
 * The labels of a cell: none for a blank one, and each item's for a list. With `numbered`, a number that is no label's
 * name stands for the label at that place in it, and -1 for none.
 */
export function labelsOf(value: Value, known: { has(label: string): boolean }, numbered?: readonly string[]): string[] {
  if (Array.isArray(value)) return [...new Set(value.flatMap((item) => labelsOf(item, known, numbered)))];
  const text = value === null ? "" : str(value);
  if (!numbered || known.has(text) || !NUMBERS.test(text)) return text.trim() ? labelsIn(text, known) : [];
  return text.split(",").flatMap((place) => (Number(place) < 0 ? [] : (numbered[Number(place)] ?? place.trim())));
}

/** Whether a column with these values holds places in a list of names. */
export function numberedBy(values: readonly Value[], names: readonly string[]): boolean {
  const texts = values.flat().flatMap((item) => (item === null ? [] : str(item).trim() || []));
  const isPlace = (text: string): boolean => NUMBERS.test(text) && !names.includes(text);
  return names.length > 0 && texts.length > 0 && texts.every(isPlace);
}

/** The names that differ only in letter case, in spaces around them, or in how an accent is encoded. */
export function variantsOf(names: readonly string[]): string[][] {
  return [...groupBy(names, (name) => name.normalize("NFC").trim().toLowerCase()).values()].filter(
    ({ length }) => length > 1,
  );
}

export function describeVariants(variants: readonly string[]): string {
  return `${quoteAll(variants)} are ${number(variants.length)} labels that differ only in letter case or spaces.`;
}
