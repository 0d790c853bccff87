import { basename } from "node:path";
import * as vscode from "vscode";
import { Failure, messageOf, Refusal } from "../core/problems";

/** A command is given a URI by menus, its text by code lenses, and nothing by the palette. */
export type Target = vscode.Uri | string | undefined;

export function uriOf(target: Target): vscode.Uri | undefined {
  return typeof target === "string" ? vscode.Uri.parse(target) : target instanceof vscode.Uri ? target : undefined;
}

/** The document that a command is about, which must be in one of these languages. */
export async function documentFor(
  target: Target,
  languages: readonly string[],
  needed: string,
): Promise<vscode.TextDocument> {
  const uri = uriOf(target);
  const document = uri ? await vscode.workspace.openTextDocument(uri) : vscode.window.activeTextEditor?.document;
  if (!document && vscode.window.tabGroups.activeTabGroup.activeTab?.input instanceof vscode.TabInputText)
    throw new Failure(
      "The editor shows extensions no file of more than 50 MB. Run Labelwright: Browse a Large Tag File.",
    );
  if (!document || !languages.includes(document.languageId)) throw new Failure(`Open ${needed} first.`);
  return document;
}

/** The path of a file that is to be read from the disk, and so must have no unsaved edits in any editor. */
export function savedPath(uri: vscode.Uri): string {
  const isIt = (other: vscode.Uri): boolean => other.toString() === uri.toString();
  const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
  const isDirty =
    vscode.workspace.textDocuments.some((document) => document.isDirty && isIt(document.uri)) ||
    tabs.some(({ isDirty, input }) => isDirty && input instanceof vscode.TabInputCustom && isIt(input.uri));
  if (isDirty || uri.scheme !== "file")
    throw new Failure(`Save ${basename(uri.path)} first: it is read from the disk.`);
  return uri.fsPath;
}

/** Selects a range, in the editor that shows the file if there is one, and otherwise in the first column. */
export async function reveal(uri: vscode.Uri, selection: vscode.Range): Promise<void> {
  const shown = vscode.window.visibleTextEditors.find(({ document }) => document.uri.toString() === uri.toString());
  await vscode.window.showTextDocument(uri, { selection, viewColumn: shown?.viewColumn ?? vscode.ViewColumn.One });
}

/** Notifications turn `[text](command:…)` into a link, so users' text is broken up on its way into one. */
export function forNotification(message: string): string {
  return message.replaceAll("](", "]\u200b(");
}

/** Runs what the user asked for, and tells them if it cannot be done. */
export async function attempt(work: () => unknown): Promise<void> {
  try {
    await work();
  } catch (error) {
    if (error instanceof vscode.CancellationError) return;
    const isExpected = error instanceof Failure || error instanceof Refusal;
    void vscode.window.showErrorMessage(forNotification(`${isExpected ? "" : "Labelwright: "}${messageOf(error)}`));
  }
}

export function requireTrust(): void {
  if (!vscode.workspace.isTrusted)
    throw new Failure("This loads the tokenizers or models that the workspace names. Trust the workspace first.");
}

/** Most commands load a tokenizer or a model that the workspace names. */
export function command<Args extends unknown[]>(
  id: string,
  run: (...args: Args) => unknown,
  { needsTrust = true } = {},
): vscode.Disposable {
  return vscode.commands.registerCommand(id, (...args: Args) =>
    attempt(() => {
      if (needsTrust) requireTrust();
      return run(...args);
    }),
  );
}

export async function askForNumber(prompt: string, value: number, most: number): Promise<number | undefined> {
  const answer = await vscode.window.showInputBox({
    prompt,
    value: String(value),
    validateInput: (text) =>
      /^\s*\d+\s*$/.test(text) && Number(text) >= 1 && Number(text) <= most
        ? undefined
        : `Enter a number from 1 to ${most}.`,
  });
  return answer === undefined ? undefined : Number(answer);
}

/** From 0 to 100, as typed with or without the sign. Undefined for anything else. */
export function percentageIn(text: string): number | undefined {
  return /^\s*\d+(\.\d+)?\s*%?\s*$/.test(text) && parseFloat(text) <= 100 ? parseFloat(text) : undefined;
}
