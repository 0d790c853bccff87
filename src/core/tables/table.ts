import { str } from "../python/value";
import { detached } from "../text/lines";
import type { Cells, Row } from "./row";

const SAMPLE_ROWS = 200;
const WINDOW_ROWS = 100;

/** A table that is read again from its source for each question, and remembers only the small answers. */
export class Table {
  private sampled?: Promise<Cells[]>;
  private counted?: Promise<number>;
  private readonly distinctValues = new Map<string, Promise<string[]>>();
  private window: Row[] = [];

  constructor(
    readonly name: string,
    readonly rows: () => AsyncIterable<Row> | Iterable<Row>,
    /** By column: the names for its numbers, where the file has them. */
    readonly labelNames: ReadonlyMap<string, readonly string[]> = new Map(),
  ) {}

  /** The first readable rows, to guess columns from. */
  sample(): Promise<Cells[]> {
    return (this.sampled ??= this.between(1, SAMPLE_ROWS).then((rows) =>
      rows.flatMap((row) => ("cells" in row ? [row.cells] : [])),
    ));
  }

  count(): Promise<number> {
    return (this.counted ??= (async () => {
      let last = 0;
      for await (const row of this.rows()) last = row.number;
      return last;
    })());
  }

  /** Undefined past the end. Its neighbours are kept, so that stepping through rows seldom reads the file. */
  async row(number: number): Promise<Row | undefined> {
    const isIt = (row: Row): boolean => row.number === number;
    if (!this.window.some(isIt)) this.window = await this.between(number - WINDOW_ROWS, number + WINDOW_ROWS);
    return this.window.find(isIt);
  }

  /** A column's values and list items that are not blank, sorted. It stops reading once it has found more than `most`. */
  distinct(column: string, most: number): Promise<string[]> {
    const key = `${most} ${column}`;
    const values = this.distinctValues.get(key) ?? this.collect(column, most);
    this.distinctValues.set(key, values);
    return values;
  }

  private async collect(column: string, most: number): Promise<string[]> {
    const values = new Set<string>();
    for await (const row of this.rows()) {
      const items = "cells" in row ? [row.cells.get(column) ?? ""].flat() : [];
      for (const text of items.map((item) => str(item ?? "")))
        if (text.trim() && !values.has(text)) values.add(detached(text));
      if (values.size > most) break;
    }
    return [...values].sort();
  }

  private async between(first: number, last: number): Promise<Row[]> {
    const rows: Row[] = [];
    for await (const row of this.rows()) {
      if (row.number >= first) rows.push(row);
      if (row.number >= last) break;
    }
    return rows;
  }
}
