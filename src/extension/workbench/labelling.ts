// The requests that change labels, and the questions that they ask first.

import * as vscode from "vscode";
import { Failure } from "../../core/problems";
import { count, number, percent, quote, visible } from "../../core/text/phrases";
import type { Edit } from "../../core/workbench/edits";
import { labelsAfter, type LabelEntry } from "../../core/workbench/label-set";
import { describeLabel, labelRows, renameLabels, type Labelling } from "../../core/workbench/operations";
import type { Sheet } from "../../core/workbench/sheet";
import type { LabelRequest } from "../../protocol/workbench";
import { percentageIn, pick, type Choice } from "../pick";
import type { TableDocument } from "./document";
import type { Opened } from "./opened";
import type { Suggester } from "./suggester";

const USUAL_THRESHOLD = 90;

export function labelEdit(
  { sheet, sourceColumn }: Opened,
  rows: readonly number[],
  { label, toggles, by }: LabelRequest,
): Edit | undefined {
  const given = rows.map((row) => ({ row, labels: sheet.labelsAt(row) }));
  const isEverywhere = label !== undefined && given.every(({ labels }) => labels?.includes(label) ?? true);
  const labellings = given.flatMap(({ row, labels: earlier }): Labelling[] => {
    const labels = labelsAfter(earlier ?? [], { label, toggles }, isEverywhere);
    return JSON.stringify(labels) === JSON.stringify(earlier) ? [] : [{ row, labels, by }];
  });
  return labellings.length > 0 ? labelRows(sheet, labellings, sourceColumn) : undefined;
}

/** Each row takes its own best suggestion. One that has none, or has that label already, stays as it is. */
export function acceptEdit(
  { sheet, sourceColumn }: Opened,
  rows: readonly number[],
  suggester: Suggester,
): Edit | undefined {
  const labellings = rows.flatMap((row): Labelling[] => {
    const label = suggester.best(row)?.label;
    return label === undefined || sheet.labelsAt(row)?.join() === label ? [] : [{ row, labels: [label], by: "model" }];
  });
  return labellings.length > 0 ? labelRows(sheet, labellings, sourceColumn) : undefined;
}

/** With a slow or a paid model, suggestions for a whole table are not made unasked. False where the user backs out. */
async function offerTheRest(sheet: Sheet, suggester: Suggester): Promise<boolean> {
  const { rows } = suggester.status;
  if (rows >= sheet.rowCount) return true;
  const isForAll = await pick(`Only ${number(rows)} of ${count(sheet.rowCount, "row")} have suggestions so far`, [
    { label: "Suggest for all rows first", choose: () => true },
    { label: "Go on with these", choose: () => false },
  ]);
  if (!isForAll) return isForAll === false;
  const progress = {
    location: vscode.ProgressLocation.Notification,
    title: "Suggesting for all rows",
    cancellable: true,
  };
  return vscode.window.withProgress(progress, (_, cancellation) => {
    const cancelled = new Promise<boolean>((resolve) =>
      cancellation.onCancellationRequested(() => (suggester.setScope("page"), resolve(false))),
    );
    return Promise.race([cancelled, suggester.suggestForAll().then(() => suggester.status.state !== "off")]);
  });
}

/** The rows that are counted are the rows that are labelled, whatever is suggested in the meantime. */
export async function acceptSure(document: TableDocument, suggester: Suggester): Promise<void> {
  const { opened } = document;
  if (!opened || !(await offerTheRest(opened.sheet, suggester))) return;
  const isOpen = (sheet: Sheet, row: number): boolean =>
    !sheet.edits.deleted.has(row) && sheet.labelsAt(row)?.length === 0;
  const candidates = suggester.all().filter(({ row }) => isOpen(opened.sheet, row));
  if (candidates.length === 0) throw new Failure("No unlabelled row has a suggestion yet.");
  const sure = (text: string): typeof candidates | undefined => {
    const threshold = percentageIn(text);
    return threshold === undefined ? undefined : candidates.filter(({ score }) => 100 * score >= threshold);
  };
  const outcome = (rows: number): string =>
    `Enter labels ${count(rows, "row")}: ${percent(rows, candidates.length)} of the ${number(candidates.length)} unlabelled ones that have a suggestion.`;
  const answer = await vscode.window.showInputBox({
    title: "Accept every suggestion with at least this probability, in per cent",
    value: String(USUAL_THRESHOLD),
    prompt: outcome(sure(String(USUAL_THRESHOLD))?.length ?? 0),
    ignoreFocusOut: true,
    validateInput(text) {
      const rows = sure(text)?.length;
      if (rows === undefined) return "Enter a number from 0 to 100.";
      return { message: outcome(rows), severity: vscode.InputBoxValidationSeverity.Info };
    },
  });
  await document.make((now) => {
    const rows = now === opened ? sure(answer ?? "")?.filter(({ row }) => isOpen(now.sheet, row)) : [];
    return rows?.length
      ? labelRows(
          now.sheet,
          rows.map(({ row, label }) => ({ row, labels: [label], by: "model" })),
          now.sourceColumn,
        )
      : undefined;
  });
}

function askForName(
  title: string,
  value: string,
  note: (name: string) => string | vscode.InputBoxValidationMessage | undefined,
): Thenable<string | undefined> {
  const validateInput = (text: string): ReturnType<typeof note> =>
    text.trim() ? note(text.trim()) : "A label needs a name.";
  return vscode.window.showInputBox({ title, prompt: title, value, validateInput }).then((name) => name?.trim());
}

/** These need every row's label to be known. */
function whenIndexed(document: TableDocument, editOf: (sheet: Sheet) => Edit): Promise<void> {
  return document.make(async (opened) => {
    await opened.indexed;
    return editOf(opened.sheet);
  });
}

function merge(document: TableDocument, labels: readonly string[], into: string): Promise<void> {
  const renaming = new Map(labels.flatMap((name) => (name === into ? [] : [[name, into] as const])));
  return whenIndexed(document, (sheet) =>
    renameLabels(sheet, renaming, `${sheet.labels.has(into) ? "Merge into" : "Rename to"} ${into}`),
  );
}

export async function addLabel(document: TableDocument): Promise<void> {
  const name = await askForName("The new label", "", (typed) =>
    document.opened?.sheet.labels.has(typed) ? "There is such a label already." : undefined,
  );
  if (name) await whenIndexed(document, (sheet) => describeLabel(sheet, name));
}

export async function renameLabel(document: TableDocument, label: string): Promise<void> {
  const merges = {
    message: "There is such a label already, so the two are merged.",
    severity: vscode.InputBoxValidationSeverity.Warning,
  };
  const name = await askForName("The label's new name", label, (typed) =>
    typed !== label && document.opened?.sheet.labels.has(typed) ? merges : undefined,
  );
  if (name && name !== label) await merge(document, [label], name);
}

function labelChoice({ name, rows }: LabelEntry): Choice<string> {
  const label = (name === name.trim() ? visible(name) : JSON.stringify(name)).replaceAll("$(", "\\$(");
  return { label, description: count(rows, "row"), choose: () => name };
}

export function pickLabel({ labels }: Sheet, title: string): Promise<string | undefined> {
  return pick(title, labels.entries.map(labelChoice), (name) => ({
    ...labelChoice({ name, rows: 0 }),
    description: "a new label",
  }));
}

/** Into one of `among`, or by default into any other label. */
export async function mergeLabels(
  document: TableDocument,
  labels: readonly string[],
  among?: readonly string[],
): Promise<void> {
  const entries =
    document.opened?.sheet.labels.entries.filter(({ name }) =>
      among ? among.includes(name) : !labels.includes(name),
    ) ?? [];
  const choices = (among ? entries.toSorted((a, b) => b.rows - a.rows) : entries).map(labelChoice);
  const into = await pick(
    among ? "The spelling to keep" : `Merge ${quote(labels[0] ?? "").replaceAll("`", '"')} into`,
    choices,
  );
  if (into !== undefined) await merge(document, labels, into);
}

export function removeLabel(document: TableDocument, label: string): Promise<void> {
  return whenIndexed(document, (sheet) => renameLabels(sheet, new Map([[label, undefined]]), `Remove ${label}`));
}

export async function askForDescription(document: TableDocument, label: string): Promise<void> {
  const value = document.opened?.sheet.labels.entries.find(({ name }) => name === label)?.description ?? "";
  const description = await vscode.window.showInputBox({
    title: visible(label),
    prompt: "What this label means",
    value,
  });
  if (description !== undefined && description.trim() !== value)
    await whenIndexed(document, (sheet) => describeLabel(sheet, label, description.trim()));
}
