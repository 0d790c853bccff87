// What goes into `labelwright.json` when a table is saved.

import * as vscode from "vscode";
import { messageOf } from "../../core/problems";
import { type FileSettings } from "../../core/settings";
import { isUsualName } from "../../core/tables/columns";
import type { DeclaredLabel } from "../../core/workbench/edits";
import { settingsFor } from "../../platform/settings";
import { forNotification } from "../commands";
import { SettingsWriter } from "../save-setting";
import { type Opened } from "./opened";

export async function saveAll(uri: vscode.Uri, settings: FileSettings): Promise<void> {
  const [writer, current] = [await SettingsWriter.for(uri, true), await settingsFor(uri.fsPath)];
  for (const [key, value] of Object.entries(settings) as [keyof FileSettings, FileSettings[keyof FileSettings]][])
    if (JSON.stringify(value) !== JSON.stringify(current[key])) await writer.save(key, value);
}

async function saveLabels(uri: vscode.Uri, labels: readonly DeclaredLabel[]): Promise<void> {
  const described = labels.flatMap(({ name, description }) => (description ? [[name, description] as const] : []));
  const hasDescriptions = described.length > 0 || (await settingsFor(uri.fsPath)).label_descriptions !== undefined;
  await saveAll(uri, {
    labels: labels.map(({ name }) => name),
    ...(hasDescriptions && { label_descriptions: Object.fromEntries(described) }),
  });
}

/** What the saved table would not say by itself. Only the names for numbers are worth failing its save for. */
export async function saveWithTable(
  uri: vscode.Uri,
  { sheet, settings }: Opened,
  isListChanged: boolean,
): Promise<void> {
  const { base, labels, labelColumn, edits } = sheet;
  try {
    if (isListChanged || labels.needsDeclaring) await saveLabels(uri, labels.all());
    const isUnnamed = base.header && !base.headerSpan && edits.addedColumns.includes(labelColumn);
    if (isUnnamed)
      await saveAll(uri, {
        label_column: `column ${(base.header?.length ?? 0) + edits.addedColumns.indexOf(labelColumn) + 1}`,
      });
    else if (settings.label_column === undefined && !isUsualName(labelColumn) && edits.cells.has(labelColumn))
      await saveAll(uri, { label_column: labelColumn });
  } catch (error) {
    if (labels.isNumbered) throw error;
    void vscode.window.showWarningMessage(
      forNotification(`The table's settings were not saved with it. ${messageOf(error)}`),
    );
  }
}

/** So that a copy reads as the table did. */
export async function carrySettings({ file, sheet, settings }: Opened, destination: vscode.Uri): Promise<void> {
  const keys = [
    "text_column",
    "label_column",
    "source_column",
    ...(file.converts(destination.fsPath) ? [] : (["encoding", "separator", "header_line"] as const)),
  ] as const;
  await saveAll(
    destination,
    Object.fromEntries(keys.flatMap((key) => (settings[key] === undefined ? [] : [[key, settings[key]]]))),
  );
  if (sheet.labels.declared.length > 0) await saveLabels(destination, sheet.labels.all());
}
