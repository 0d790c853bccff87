// Showing a row outside the workbench: in the text editor, and as the model's tokens.

import * as vscode from "vscode";
import { Failure } from "../../core/problems";
import { DEFAULT_ENCODERS } from "../../core/settings";
import { shownText } from "../../core/workbench/cell-key";
import { openTable } from "../../platform/tables/open";
import type { Setup } from "../../protocol/inference";
import type { TokensPanel } from "../tokens-panel";
import type { TableDocument } from "./document";
import { namesIn } from "./sheet-job";

/** The text editor shows the file as it is saved, where edits may have moved the row. */
export async function showInText({ opened, uri, path, isDirty }: TableDocument, id?: number): Promise<void> {
  if (opened?.file.reading.isParquet) throw new Failure("A Parquet file is not text.");
  const sheet = id === undefined ? undefined : opened?.sheet;
  const isMoved = sheet && sheet.edits.log.length > 0 && !isDirty;
  const row =
    id === undefined
      ? undefined
      : isMoved
        ? await (await openTable(path)).row(sheet.numberOf(id))
        : await sheet?.base.row(Math.min(id, sheet.base.counts.rows - 1));
  const selection = new vscode.Range((row?.line ?? 1) - 1, 0, (row?.line ?? 1) - 1, 0);
  await vscode.commands.executeCommand("vscode.openWith", uri, "default", {
    selection,
    viewColumn: vscode.ViewColumn.Beside,
  });
}

export async function showTokens(
  document: TableDocument,
  id: number,
  setup: Setup | undefined,
  tokens: TokensPanel,
): Promise<void> {
  const sheet = document.opened?.sheet;
  const content = (await sheet?.row(id))?.content;
  if (!sheet || !content || !("cells" in content)) return;
  const text = shownText(content.cells.get(sheet.settings.textColumn));
  const { engine, model, encoder } = document.opened?.settings ?? {};
  const embeds = setup
    ? setup.engine === "embed"
    : engine === "embed" || (engine !== "generate" && model === undefined);
  const encoders = setup?.model.split(" + ") ?? [encoder ?? DEFAULT_ENCODERS].flat();
  const row = { file: document.path, row: sheet.numberOf(id), text, labels: namesIn(sheet) };
  await tokens.showInput({ ...row, encoder: embeds ? encoders[0] : undefined });
}
