import * as vscode from "vscode";
import { looksLikeTagFile, START, type Delimiters } from "../../core/gector/line";
import { LANGUAGES } from "../../protocol/server";

const SAMPLE_LENGTH = 4000;

type DelimitersFor = (path: string) => Promise<Delimiters>;

async function holdsTags(document: vscode.TextDocument, delimitersFor: DelimitersFor): Promise<boolean> {
  const start = document.getText(new vscode.Range(new vscode.Position(0, 0), document.positionAt(SAMPLE_LENGTH)));
  if (looksLikeTagFile(start)) return true;
  // The settings are read only for a file that may have delimiters of its own.
  if (!start.trimStart().startsWith(START) || document.uri.scheme !== "file") return false;
  return delimitersFor(document.uri.fsPath).then(
    (delimiters) => looksLikeTagFile(start, delimiters),
    () => false,
  );
}

/** Gives plain text that holds tagged words the tag file's language: once, so that the user can switch it back. */
export function detectTagFiles(delimitersFor: DelimitersFor): vscode.Disposable {
  const switched = new WeakSet<vscode.TextDocument>();
  async function inspect(document: vscode.TextDocument): Promise<void> {
    if (document.languageId !== "plaintext" || !(await holdsTags(document, delimitersFor)) || switched.has(document))
      return;
    switched.add(document);
    await vscode.languages.setTextDocumentLanguage(document, LANGUAGES.tagFile);
  }
  for (const document of vscode.workspace.textDocuments) void inspect(document);
  return vscode.Disposable.from(
    vscode.workspace.onDidOpenTextDocument(inspect),
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (contentChanges.some(({ rangeOffset }) => rangeOffset < SAMPLE_LENGTH)) void inspect(document);
    }),
  );
}
