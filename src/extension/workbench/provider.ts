import { sep } from "node:path";
import * as vscode from "vscode";
import { Failure, messageOf } from "../../core/problems";
import { isTableName } from "../../platform/paths";
import { OPEN_WORKBENCH, WORKBENCH } from "../../protocol/workbench";
import type { AuditProblems } from "../audit/problems";
import { attempt, command } from "../commands";
import { pickFile, TABLES } from "../pick";
import { activeFile, isSameFile, openDocument, uriOf, type Target } from "../target";
import type { TokensPanel } from "../tokens-panel";
import { TableDocument } from "./document";
import { TableEditor } from "./editor";

const REOPEN_WAIT_MS = 5000;

/** Opens a table in the workbench: the one that is given, or in sight, or else picked. */
export type EditorFor = (target: Target) => Promise<TableEditor | undefined>;

export function workbench(
  context: vscode.ExtensionContext,
  log: vscode.LogOutputChannel,
  tokens: TokensPanel,
  problems: AuditProblems,
): { provider: vscode.CustomEditorProvider<TableDocument>; disposables: vscode.Disposable[]; editorFor: EditorFor } {
  const edits = new vscode.EventEmitter<
    vscode.CustomDocumentEditEvent<TableDocument> | vscode.CustomDocumentContentChangeEvent<TableDocument>
  >();
  const open = new Map<TableDocument, TableEditor>();
  /** By their new paths: the backups of documents that could not be saved before they were moved. */
  const moved = new Map<string, string>();

  /** The editor drops a custom document's edits when its file is renamed. */
  async function beforeRename({
    oldUri: { fsPath: from },
    newUri,
  }: vscode.FileWillRenameEvent["files"][number]): Promise<void> {
    for (const document of open.keys()) {
      if (!document.isDirty || !(document.path + sep).startsWith(from + sep)) continue;
      await document
        .save()
        .catch(async () => moved.set(newUri.fsPath + document.path.slice(from.length), (await document.backup()).id));
    }
  }

  const provider: vscode.CustomEditorProvider<TableDocument> = {
    onDidChangeCustomDocument: edits.event as vscode.Event<vscode.CustomDocumentEditEvent<TableDocument>>,
    async openCustomDocument(uri, { backupId = moved.get(uri.fsPath) }) {
      if (uri.scheme !== "file") throw new Failure("The workbench edits a file on disk. Save this one first.");
      moved.delete(uri.fsPath);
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
      open.set(document, new TableEditor(context, log, tokens, problems, document, panel));
      panel.onDidDispose(() => open.delete(document));
      document.announceRestored();
    },
    saveCustomDocument: (document) => document.save(),
    saveCustomDocumentAs: (document, destination) => document.saveAs(destination).then(() => reopenHere(destination)),
    revertCustomDocument: (document) => document.revert(),
    backupCustomDocument: (document, _, cancellation) => document.backup(cancellation),
  };
  async function editorFor(target: Target, viewColumn?: vscode.ViewColumn): ReturnType<EditorFor> {
    const uri = await openWorkbench(target, viewColumn);
    return [...open].find(([{ path }]) => path === uri?.fsPath)?.[1];
  }
  const disposables = [
    edits,
    vscode.workspace.onWillRenameFiles((event) => event.waitUntil(Promise.all(event.files.map(beforeRename)))),
    command(
      OPEN_WORKBENCH,
      async (target: Target, row?: unknown) => {
        const editor = await editorFor(target, typeof row === "number" ? vscode.ViewColumn.One : undefined);
        if (typeof row === "number") await editor?.navigator.showRow(row);
      },
      { needsTrust: false },
    ),
  ];
  return { provider, disposables, editorFor };
}

async function openWorkbench(target: Target, viewColumn?: vscode.ViewColumn): Promise<vscode.Uri | undefined> {
  const active = activeFile();
  const uri =
    uriOf(target) ?? (active && isTableName(active.path) ? active : await pickFile("The table to label", TABLES));
  if (!uri) return undefined;
  if (openDocument(uri)?.isDirty) throw new Failure("Save the table first: the workbench reads it from the disk.");
  await vscode.commands.executeCommand("vscode.openWith", uri, WORKBENCH, { preview: false, viewColumn });
  // The text editor shares the file's undo stack, and would put a step on it after each save.
  await vscode.window.tabGroups.close(textTabs(uri), true);
  return uri;
}

function textTabs(uri: vscode.Uri): vscode.Tab[] {
  const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
  return tabs.filter(
    ({ input, isDirty }) => input instanceof vscode.TabInputText && isSameFile(input.uri, uri) && !isDirty,
  );
}

/** After Save As, the editor opens the new file as text. */
function reopenHere(uri: vscode.Uri): void {
  const listener = vscode.window.tabGroups.onDidChangeTabs(() => {
    if (textTabs(uri).length === 0) return;
    listener.dispose();
    void attempt(() => openWorkbench(uri));
  });
  setTimeout(() => void listener.dispose(), REOPEN_WAIT_MS);
}
