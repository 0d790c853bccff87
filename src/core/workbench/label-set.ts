import { isNested, isNumeral, labelSetOf, labelsOf, numberedBy, textsIn } from "../classify/labels";
import { str, type Value } from "../python/value";
import { keyOf, valueOf, type CellKey } from "./cell-key";
import type { DeclaredLabel } from "./edits";

export interface LabelColumn {
  readonly isJson: boolean;
  /** The values that the file came with, and the list that it came with. They decide how labels are written. */
  readonly original: readonly CellKey[];
  readonly listed: readonly DeclaredLabel[];
  readonly numbering: "always" | "never" | "by-content";
}

export interface LabelEntry extends DeclaredLabel {
  readonly rows: number;
}

const COLLATOR = new Intl.Collator("en", { numeric: true });

/** The labels that there are, and the way between their names and the label column's cells. */
export class LabelSet {
  /** By name. */
  readonly entries: readonly LabelEntry[];
  readonly labelledRows: number;
  /** Whether cells hold a label's place in the declared list. */
  readonly isNumbered: boolean;
  private readonly names: ReadonlySet<string>;
  private readonly numbered?: readonly string[];
  private readonly originals: readonly Value[];
  private readonly byKey = new Map<CellKey, readonly string[]>();

  constructor(
    readonly counts: ReadonlyMap<CellKey, number>,
    readonly declared: readonly DeclaredLabel[],
    private readonly column: LabelColumn,
  ) {
    this.originals = column.original.map(valueOf);
    const { numbering } = column;
    this.isNumbered =
      numbering === "by-content"
        ? numberedBy(
            this.originals,
            column.listed.map(({ name }) => name),
          )
        : numbering === "always";
    const listed = declared.map(({ name }) => name);
    this.numbered = this.isNumbered ? listed : undefined;
    const values = [...counts].map(([key, rows]) => ({ value: valueOf(key), rows }));
    const written = this.isNumbered ? [] : values.flatMap(({ value }) => textsIn(value));
    this.names = new Set([...listed, ...labelSetOf(written, listed)]);

    const rowsOf = new Map([...this.names].map((name) => [name, 0]));
    let labelled = 0;
    for (const { value, rows } of values) {
      const own = this.read(value);
      if (own.length > 0) labelled += rows;
      for (const name of own) rowsOf.set(name, (rowsOf.get(name) ?? 0) + rows);
    }
    const descriptions = new Map(declared.map(({ name, description }) => [name, description]));
    this.labelledRows = labelled;
    this.entries = [...rowsOf]
      .map(([name, rows]) => ({ name, rows, description: descriptions.get(name) }))
      .sort((a, b) => COLLATOR.compare(a.name, b.name));
  }

  has(name: string): boolean {
    return this.entries.some((entry) => entry.name === name);
  }

  read(value: Value | undefined): string[] {
    return labelsOf(value ?? null, this.names, this.numbered && { names: this.numbered, isCertain: true });
  }

  readKey(key: CellKey): readonly string[] {
    const labels = this.byKey.get(key) ?? this.read(valueOf(key));
    this.byKey.set(key, labels);
    return labels;
  }

  /** In a column of numbers, the values that are no place in the list. */
  get strays(): string[] {
    return this.isNumbered
      ? this.entries.flatMap(({ name, rows }) => (rows > 0 && !this.names.has(name) ? name : []))
      : [];
  }

  /** Whether `a, b` is two labels only while this set is known: no row has one of them alone, and no list has it. */
  get needsDeclaring(): boolean {
    const known = new Set([
      ...this.declared.map(({ name }) => name),
      ...[...this.counts].flatMap(([key, rows]) => (rows > 0 ? textsIn(valueOf(key)) : [])),
    ]);
    return !this.isNumbered && this.entries.some(({ name, rows }) => rows > 0 && !known.has(name));
  }

  /** Whether several labels are written as a list, not as text with commas. */
  get writesLists(): boolean {
    return this.originals.some((value) => Array.isArray(value) && !isNested(value));
  }

  /** The cell for these labels, in the column's own way: a JSON `1` stays a number, and `"1"` text. */
  write(names: readonly string[], numbered = this.numbered): CellKey {
    const { originals, column } = this;
    const items = originals.flat().filter((item) => item !== null && !Number.isNaN(item));
    const holdsNumbers = column.isJson && items.length > 0 && items.every((item) => typeof item === "bigint");
    const itemOf = (name: string): Value => {
      const text = numbered?.includes(name) ? String(numbered.indexOf(name)) : name;
      const isNumber =
        (holdsNumbers || (numbered && column.isJson && items.length === 0)) && /^(0|-?[1-9]\d*)$/.test(text);
      const isFlag =
        items.length > 0 && items.every((item) => typeof item === "boolean") && /^(true|false)$/i.test(text);
      const isSame = (item: Value): boolean =>
        str(item) === text || (this.isNumbered && isNumeral(text) && str(item) === `${text}.0`);
      if (isFlag) return /^t/i.test(text);
      return items.find(isSame) ?? (isNumber ? BigInt(text) : text);
    };
    const written = names.map(itemOf);
    if (this.writesLists) return keyOf(written);
    if (written.length > 0) return keyOf(written.length === 1 ? written[0] : written.map(str).join(", "));
    const none = items.find((item) => item === "" || (this.isNumbered && str(item) === "-1"));
    return keyOf(none ?? (column.isJson ? null : ""));
  }

  /** Every label, the declared ones first and in their order, which may be their numbers. */
  all(): DeclaredLabel[] {
    const listed = new Set(this.declared.map(({ name }) => name));
    return [
      ...this.declared,
      ...this.entries.flatMap(({ name }) => (listed.has(name) || this.isNumbered ? [] : { name })),
    ];
  }
}

/** A row's labels once `label` is given, or none. A toggle adds it beside the others, or takes it away if `isEverywhere` in the selection. */
export function labelsAfter(
  earlier: readonly string[],
  { label, toggles }: { label?: string; toggles?: boolean },
  isEverywhere: boolean,
): readonly string[] {
  if (!toggles) return label === undefined ? [] : [label];
  if (label === undefined || isEverywhere) return earlier.filter((name) => name !== label);
  return earlier.includes(label) ? earlier : [...earlier, label];
}
