import * as vscode from "vscode";
import { looksLikeTagFile } from "../core/gector/line";
import { LANGUAGES } from "../protocol/server";

const SAMPLE_LENGTH = 4000;

/** Gives plain text that holds tagged words the tag file's language: once, so that the user can switch it back. */
export function detectTagFiles(): vscode.Disposable {
  const switched = new WeakSet<vscode.TextDocument>();
  function inspect(document: vscode.TextDocument): void {
    if (document.languageId !== "plaintext" || switched.has(document)) return;
    const start = document.getText(new vscode.Range(new vscode.Position(0, 0), document.positionAt(SAMPLE_LENGTH)));
    if (!looksLikeTagFile(start)) return;
    switched.add(document);
    void vscode.languages.setTextDocumentLanguage(document, LANGUAGES.tagFile);
  }
  vscode.workspace.textDocuments.forEach(inspect);
  return vscode.Disposable.from(
    vscode.workspace.onDidOpenTextDocument(inspect),
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (contentChanges.some(({ rangeOffset }) => rangeOffset < SAMPLE_LENGTH)) inspect(document);
    }),
  );
}
