import * as vscode from "vscode";
import { Failure, messageOf } from "../../core/problems";
import { isTableName } from "../../platform/tables/open";
import { WORKBENCH } from "../../protocol/workbench";
import { command, uriOf, type Target } from "../commands";
import { pickFile, TABLES } from "../pick";
import type { TokensPanel } from "../tokens-panel";
import { TableDocument } from "./document";
import { TableEditor } from "./editor";

export function workbench(
  context: vscode.ExtensionContext,
  log: vscode.LogOutputChannel,
  tokens: TokensPanel,
): vscode.Disposable[] {
  const edits = new vscode.EventEmitter<vscode.CustomDocumentEditEvent<TableDocument>>();
  const provider: vscode.CustomEditorProvider<TableDocument> = {
    onDidChangeCustomDocument: edits.event,
    async openCustomDocument(uri, { backupId }) {
      if (uri.scheme !== "file") throw new Failure("The workbench edits a file on disk. Save this one first.");
      const document = new TableDocument(uri, context.globalStorageUri.fsPath);
      document.onEdited((edit) => edits.fire({ ...edit, document }));
      if (backupId === undefined) void document.load();
      else {
        await document.restore(backupId).catch((error: unknown) => {
          document.dispose();
          throw new Failure(`The unsaved edits in ${backupId} cannot be restored. ${messageOf(error)}`);
        });
      }
      return document;
    },
    resolveCustomEditor(document, panel) {
      new TableEditor(context, log, tokens, document, panel);
      document.announceRestored();
    },
    saveCustomDocument: (document) => document.save(),
    saveCustomDocumentAs: (document, destination) => document.saveAs(destination),
    revertCustomDocument: (document) => document.revert(),
    backupCustomDocument: (document) => document.backup(),
  };
  return [
    edits,
    vscode.window.registerCustomEditorProvider(WORKBENCH, provider, {
      webviewOptions: { retainContextWhenHidden: true },
    }),
    command("labelwright.openWorkbench", openWorkbench, { needsTrust: false }),
  ];
}

async function openWorkbench(target: Target): Promise<void> {
  // A file that is too large for the text editor has a tab, but no document.
  const { input } = vscode.window.tabGroups.activeTabGroup.activeTab ?? {};
  const active = input instanceof vscode.TabInputText && isTableName(input.uri.path) ? input.uri : undefined;
  const uri = uriOf(target) ?? active ?? (await pickFile("The table to label", TABLES));
  if (!uri) return;
  if (vscode.workspace.textDocuments.some((document) => document.isDirty && document.uri.toString() === uri.toString()))
    throw new Failure("Save the table first: the workbench reads it from the disk.");
  await vscode.commands.executeCommand("vscode.openWith", uri, WORKBENCH, { preview: false });
}
