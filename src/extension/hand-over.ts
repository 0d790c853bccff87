// Splitting and exporting. Both run the command line, in a process of its own.

import { execFile } from "node:child_process";
import { basename, extname } from "node:path";
import * as vscode from "vscode";
import { Failure } from "../core/problems";
import { count } from "../core/text/phrases";
import { kindOfPath, readText } from "../platform/files";
import { LANGUAGES } from "../protocol/server";
import { datasetFor } from "./audit/files";
import { command, forNotification, savedPath, uriOf, type Target } from "./commands";
import { pick, pickFile, type Choice } from "./pick";

const SIZES = ["train=80,validation=10,test=10", "train=80,test=20", "train=90,validation=10"];
/** The command line's exit code for a run that was made, with some rows failing. */
const SOME_FAILED = 1;

interface Ran {
  readonly output: string;
  readonly messages: readonly string[];
  readonly hasFailures: boolean;
}

const stemOf = (path: string): string => path.slice(0, path.length - extname(path).length);

/** Of the open files, those that a template names. */
function requireSavedData(template: string): void {
  for (const { input } of vscode.window.tabGroups.all.flatMap((group) => group.tabs)) {
    const uri = input instanceof vscode.TabInputText || input instanceof vscode.TabInputCustom ? input.uri : undefined;
    if (uri?.scheme === "file" && template.includes(basename(uri.path))) savedPath(uri);
  }
}

export function handOverCommands(context: vscode.ExtensionContext, log: vscode.LogOutputChannel): vscode.Disposable[] {
  function run(title: string, flags: readonly string[]): Thenable<Ran> {
    const options = {
      location: vscode.ProgressLocation.Notification,
      title: forNotification(title),
      cancellable: true,
    };
    return vscode.window.withProgress(options, (_, cancellation) => {
      const command = [context.asAbsolutePath("dist/cli.js"), ...flags];
      const env = { ...process.env, ELECTRON_RUN_AS_NODE: "1" };
      return new Promise<Ran>((resolve, reject) => {
        const child = execFile(process.execPath, command, { env }, (error, output, said) => {
          const messages = said.split("\n").filter((line) => line && !line.startsWith("Add --help"));
          for (const message of messages) log.info(message);
          if (error && cancellation.isCancellationRequested) reject(new vscode.CancellationError());
          else if (error && error.code !== SOME_FAILED) reject(new Failure(messages.at(-1) ?? error.message));
          else resolve({ output, messages, hasFailures: error !== null });
        });
        cancellation.onCancellationRequested(() => child.kill());
      });
    });
  }

  function tell(summary: string, { messages, hasFailures }: Ran, written: vscode.Uri): void {
    const [text, { window }] = [forNotification([summary, ...messages].join(" ").trim()), vscode];
    const asked = hasFailures ? window.showWarningMessage(text, "Show") : window.showInformationMessage(text, "Show");
    void asked.then((answer) => answer && vscode.commands.executeCommand("revealInExplorer", written));
  }

  /** Into a new folder beside the file, so that nothing is ever replaced. */
  async function split(target: Target): Promise<void> {
    const uri = await datasetFor(target, "split");
    if (!uri) return;
    const file = savedPath(uri);
    const choice = (label: string): Choice<string> => ({ label, choose: () => label });
    const sizes = await pick(`The parts of ${basename(file)}, in proportion`, SIZES.map(choice), choice);
    const seed =
      sizes &&
      (await vscode.window.showInputBox({
        prompt: "The seed. The same one gives the same split",
        value: "0",
        validateInput: (text) => (/^\d{1,9}$/.test(text) ? undefined : "Enter a whole number."),
      }));
    if (!sizes || !seed) return;
    let folder = `${stemOf(file)}-split`;
    for (let serial = 2; await kindOfPath(folder); serial++) folder = `${stemOf(file)}-split-${serial}`;
    const ran = await run(`Splitting ${basename(file)}`, [
      "split",
      file,
      `--sizes=${sizes}`,
      "--seed",
      seed,
      "-o",
      folder,
    ]);
    const parts = ran.output
      .split("\n")
      .flatMap((line) => (line ? [JSON.parse(line) as { name: string; rows: number }] : []));
    const sizesMade = parts.map(({ name, rows }) => `${name} with ${count(rows, "row")}`).join(", ");
    tell(`${basename(folder)} has ${sizesMade}.`, ran, vscode.Uri.file(folder));
  }

  async function exportTokens(target: Target): Promise<void> {
    const active = vscode.window.activeTextEditor?.document;
    const isOurs = active && Object.values<string>(LANGUAGES).includes(active.languageId);
    const uri =
      uriOf(target) ??
      (isOurs ? active.uri : await pickFile("The template or tag file to export", "**/*.{lwprompt,gector}"));
    if (!uri) return;
    const file = savedPath(uri);
    if (/\.lwprompt$/i.test(file)) requireSavedData(await readText(file));
    const output = await vscode.window.showSaveDialog({
      title: "Export as .parquet or .jsonl",
      defaultUri: vscode.Uri.file(`${stemOf(file)}.tokens.parquet`),
      filters: { Parquet: ["parquet"], "JSON Lines": ["jsonl"] },
    });
    // The dialog has asked before it names a file that exists.
    if (output)
      tell("", await run(`Exporting ${basename(file)}`, ["export", file, "--force", "-o", output.fsPath]), output);
  }

  return [command("labelwright.split", split), command("labelwright.export", exportTokens)];
}
