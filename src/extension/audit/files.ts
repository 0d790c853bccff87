// Which file a command about a whole dataset is about.

import { basename } from "node:path";
import * as vscode from "vscode";
import { isTableName } from "../../platform/paths";
import { LANGUAGES } from "../../protocol/server";
import { savedPath, uriOf, type Target } from "../commands";
import { pickFile } from "../pick";

const DATASETS = "**/*.{csv,tsv,jsonl,ndjson,json,parquet,gector}";

export function isTagFile(uri: vscode.Uri): boolean {
  const open = vscode.workspace.textDocuments.find((document) => document.uri.toString() === uri.toString());
  return open?.languageId === LANGUAGES.tagFile || /\.gector$/i.test(uri.path);
}

/** A file that is too large for the text editor has a tab, but no document. */
export function activeFile(): vscode.Uri | undefined {
  const { input } = vscode.window.tabGroups.activeTabGroup.activeTab ?? {};
  return input instanceof vscode.TabInputText || input instanceof vscode.TabInputCustom ? input.uri : undefined;
}

/** The table or tag file that is given, or in sight, or else picked. */
export async function datasetFor(target: Target, verb: string): Promise<vscode.Uri | undefined> {
  const active = activeFile();
  const isData = active && (isTableName(active.path) || isTagFile(active));
  return uriOf(target) ?? (isData ? active : pickFile(`The table or tag file to ${verb}`, DATASETS));
}

export async function pickOtherFile(own: vscode.Uri): Promise<string | undefined> {
  const other = await pickFile(`The file that should share no row with ${basename(own.path)}`, DATASETS, own);
  return other && savedPath(other);
}
