// What the page is told about the table.

import { describeVariants, MAX_LABELS, variantsOf } from "../../core/classify/labels";
import { isUsualName } from "../../core/tables/columns";
import { count, head, number, quote, quoteAll } from "../../core/text/phrases";
import { shownText } from "../../core/workbench/cell-key";
import type { Sheet, SheetRow } from "../../core/workbench/sheet";
import type { Setting, ShownRow, WorkbenchNotice } from "../../protocol/workbench";
import type { TableDocument } from "./document";
import type { Opened } from "./opened";
import { namesIn } from "./sheet-job";
import type { Suggestion } from "./suggester";

const MOST_CHARACTERS = { text: 50_000, other: 5000 };
const MOST_COLUMNS = 100;

export function shownColumns({ columns, labelColumn, settings: { textColumn } }: Sheet): string[] {
  return [textColumn, ...columns.filter((column) => column !== textColumn && column !== labelColumn)].slice(
    0,
    MOST_COLUMNS,
  );
}

export function shownRow(
  sheet: Sheet,
  columns: readonly string[],
  { id, content, base }: SheetRow,
  suggestion: Suggestion | undefined,
): ShownRow {
  const place = { id, number: sheet.numberOf(id) };
  if ("error" in content)
    return {
      ...place,
      error: content.error,
      text: head(sheet.base.source.decode(base?.units ?? ""), MOST_CHARACTERS.other),
    };
  const cells = columns.map((column, index) => {
    const whole = shownText(content.cells.get(column));
    const most = index === 0 ? MOST_CHARACTERS.text : MOST_CHARACTERS.other;
    return whole.length > most ? { text: head(whole, most), isCut: true } : { text: whole };
  });
  const original = base && "cells" in base.content ? base.content.cells : undefined;
  return {
    ...place,
    cells,
    labels: sheet.labels.read(content.cells.get(sheet.labelColumn)),
    isEdited: !original || [...content.cells].some(([column, value]) => value !== original.get(column)),
    ...(suggestion && ("top" in suggestion ? { suggestions: suggestion.top } : { unsuggested: suggestion.error })),
  };
}

const change = (title: string, setting: Setting): WorkbenchNotice["actions"][number] => ({
  title,
  request: { type: "change", setting },
});

export function noticesOf({ opened, error, onDisk, isDirty }: TableDocument): WorkbenchNotice[] {
  const failure = error ?? opened?.failure;
  const notices: (WorkbenchNotice | false)[] = [
    failure !== undefined && {
      severity: "error",
      text: failure,
      actions: [
        ...(isDirty
          ? []
          : [
              { title: "Try again", request: { type: "reload" } } as const,
              change("Header…", "header_line"),
              change("Separator…", "separator"),
              change("Encoding…", "encoding"),
            ]),
        { title: "Open as text", request: { type: "open-as-text" } },
      ],
    },
    onDisk === "deleted" && {
      severity: "warning",
      text: "The file is no longer on disk. Saving writes it again.",
      actions: [],
    },
    onDisk === "changed" && {
      severity: "error",
      text: "The file has changed on disk, and you have unsaved edits. Save As keeps both versions.",
      actions: [
        { title: "Keep my version", request: { type: "keep-mine" } },
        { title: "Discard my edits and reload", request: { type: "reload" } },
      ],
    },
  ];
  return [...notices.filter((notice) => notice !== false), ...(opened ? tableNotices(opened) : [])];
}

function tableNotices({ file, sheet, settings }: Opened): WorkbenchNotice[] {
  const { base, labels, labelColumn, columns } = sheet;
  const isGuessed =
    settings.label_column === undefined &&
    !isUsualName(labelColumn) &&
    !labels.isNumbered &&
    sheet.edits.log.length === 0;
  const [variants] = variantsOf(namesIn(sheet).filter((_, index) => !labels.isNumbered || labels.entries[index]?.rows));
  const notices: (WorkbenchNotice | false)[] = [
    file.reading.isParquet && {
      severity: "info",
      text: "Parquet is read, but not written. Save As writes your edits as JSON Lines, JSON, CSV or TSV.",
      actions: [],
    },
    isGuessed && {
      severity: "info",
      text: `${quote(labelColumn)} is taken for the label column, because its values repeat. Labelling a row replaces its value.`,
      actions: [change("Choose another, or a new one…", "label_column")],
    },
    labels.strays.length > 0 && {
      severity: "warning",
      text: `${quote(labelColumn)} holds places in a list of ${count(labels.declared.length, "label")}, counted from 0, and ${quoteAll(labels.strays)} is none of them. Is it the right list?`,
      actions: [],
    },
    /^label_text$/i.test(labelColumn) &&
      columns.includes("label") && {
        severity: "warning",
        text: "Labelling changes `label_text`, and leaves `label` as it is. If training reads `label`, choose that column.",
        actions: [change("Choose the column…", "label_column")],
      },
    base.garbledLine !== undefined && {
      severity: "warning",
      text: `Line ${number(base.garbledLine)} has bytes that are not valid ${file.reading.encoding}. They stay as they are, unless you edit their cell.`,
      actions: [change("Choose the encoding…", "encoding")],
    },
    labels.entries.length > MAX_LABELS && {
      severity: "warning",
      text: `${quote(labelColumn)} has more than ${count(MAX_LABELS, "different value")}. Is it the label column?`,
      actions: [change("Choose the column…", "label_column")],
    },
    columns.length > MOST_COLUMNS + 1 && {
      severity: "info",
      text: `${MOST_COLUMNS} of ${count(columns.length, "column")} are shown. The others are saved as they are.`,
      actions: [],
    },
    variants !== undefined && {
      severity: "warning",
      text: describeVariants(variants),
      actions: [{ title: "Merge them…", request: { type: "merge-variants", labels: variants } }],
    },
  ];
  return notices.filter((notice) => notice !== false);
}
