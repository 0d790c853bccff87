// An audit's findings beside the sheet. What has become of each is read from the sheet, so it follows undo and redo.

import { isAboutLabel, type Finding, type FindingKind } from "../audit/finding";
import { labelsKey, type TextRow } from "../dataset";
import type { CellKey } from "./cell-key";
import type { Edit } from "./edits";
import { deleteRows, labelRows, renameLabels } from "./operations";
import type { Sheet } from "./sheet";

/** `settled`: by what was done to the other row. */
export type Outcome = "open" | "kept" | "fixed" | "deleted" | "settled";

/** What one key does about each kind. `show` leads to the rows, where there is no one thing to do. */
export const REMEDIES = {
  label: "relabel",
  conflict: "relabel",
  duplicate: "delete",
  leak: "delete",
  empty: "delete",
  alike: "merge",
  outlier: "show",
  rare: "show",
  confused: "show",
  malformed: "show",
} as const satisfies Record<FindingKind, string>;

export class Audited {
  private readonly editedTexts: ReadonlyMap<number, CellKey>;

  /** Made before the sheet's texts are read. */
  constructor(readonly sheet: Sheet) {
    this.editedTexts = new Map(this.textEdits);
  }

  /** The ids of the rows that were handed to the audit. */
  ids: readonly number[] = [];

  idOf(row: TextRow): number {
    return this.ids[row.number - 1] ?? -1;
  }

  outcomeOf(finding: Finding, isKept: boolean): Outcome {
    const { sheet } = this;
    const { kind, row, labels, suggested = [], nearest } = finding;
    if (isAboutLabel(kind)) {
      const named = kind === "rare" ? labels : [...labels, ...suggested];
      const isGone = (name: string): boolean => !sheet.labels.entries.some((own) => own.name === name && own.rows > 0);
      return named.some(isGone) ? "fixed" : isKept ? "kept" : "open";
    }
    if (!sheet.has(this.idOf(row))) return "deleted";
    const isAboutItsLabel = kind === "label" || kind === "conflict";
    if (this.isRewritten(row) || (isAboutItsLabel && this.labelsNow(row) !== labelsKey(row))) return "fixed";
    const other = kind === "duplicate" || kind === "conflict" ? nearest[0]?.row : undefined;
    if (other && (!sheet.has(this.idOf(other)) || this.isRewritten(other))) return "settled";
    if (other && kind === "conflict" && this.labelsNow(other) !== labelsKey(other)) return "settled";
    return isKept ? "kept" : "open";
  }

  /** The edit that the finding's remedy comes to, if it comes to one. */
  remedy(finding: Finding, sourceColumn: string | undefined): Edit | undefined {
    const { sheet } = this;
    const { kind, row, labels, suggested = [] } = finding;
    switch (REMEDIES[kind]) {
      case "relabel": {
        const by = kind === "label" ? "model" : "user";
        return labelRows(sheet, [{ row: this.idOf(row), labels: suggested, by }], sourceColumn);
      }
      case "delete":
        return deleteRows([this.idOf(row)]);
      case "merge":
        return renameLabels(sheet, new Map(labels.map((name) => [name, suggested[0]])), `Merge into ${suggested[0]}`);
      case "show":
        return undefined;
    }
  }

  private get textEdits(): ReadonlyMap<number, CellKey> | undefined {
    return this.sheet.edits.cells.get(this.sheet.settings.textColumn);
  }

  private isRewritten(row: TextRow): boolean {
    return this.textEdits?.get(this.idOf(row)) !== this.editedTexts.get(this.idOf(row));
  }

  private labelsNow(row: TextRow): string {
    return labelsKey({ labels: this.sheet.labelsAt(this.idOf(row)) ?? row.labels });
  }
}
