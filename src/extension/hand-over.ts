// Splitting and exporting.

import { basename, dirname, extname, sep } from "node:path";
import * as vscode from "vscode";
import { count, number } from "../core/text/phrases";
import { isTemplateFile, kindOfPath } from "../platform/paths";
import { readText } from "../platform/read";
import { isOurs } from "../protocol/server";
import { datasetFor } from "./audit/files";
import type { CommandLine } from "./command-line";
import { command, forNotification } from "./commands";
import { pick, pickDestination, pickFile, type Choice } from "./pick";
import { fileInTab, savedPath, uriOf, type Target } from "./target";

const SIZES = ["train=80,validation=10,test=10", "train=80,test=20", "train=90,validation=10"];
const WROTE = /^Wrote /;

const stemOf = (path: string): string => path.slice(0, path.length - extname(path).length);

/** Of the open files, those that a template names. */
function requireSavedData(template: string): void {
  for (const tab of vscode.window.tabGroups.all.flatMap((group) => group.tabs)) {
    const uri = fileInTab(tab);
    if (uri?.scheme === "file" && template.includes(basename(uri.path))) savedPath(uri);
  }
}

export function handOverCommands(commandLine: CommandLine): vscode.Disposable[] {
  function tell(sentences: readonly string[], isWarning: boolean, written: vscode.Uri): void {
    const [text, { window }] = [forNotification(sentences.join(" ")), vscode];
    const asked = isWarning ? window.showWarningMessage(text, "Show") : window.showInformationMessage(text, "Show");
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
    const parts: { name: string; rows: number }[] = [];
    const flags = ["split", file, `--sizes=${sizes}`, "--seed", seed, "-o", folder];
    const ran = await commandLine.run(`Splitting ${basename(file)}`, flags, (line) =>
      parts.push(JSON.parse(line) as (typeof parts)[number]),
    );
    const sizesMade = parts.map(({ name, rows }) => `${name} with ${count(rows, "row")}`).join(", ");
    tell([`${basename(folder)} has ${sizesMade}.`, ...ran.messages], ran.hasFailures, vscode.Uri.file(folder));
  }

  async function exportTokens(target: Target): Promise<void> {
    const active = vscode.window.activeTextEditor?.document;
    const uri =
      uriOf(target) ??
      (active && isOurs(active)
        ? active.uri
        : await pickFile("The template or tag file to export", "**/*.{lwprompt,gector}"));
    if (!uri) return;
    const file = savedPath(uri);
    if (isTemplateFile(file)) requireSavedData(await readText(file));
    const output = await pickDestination({
      title: "Export as .parquet or .jsonl",
      defaultUri: vscode.Uri.file(`${stemOf(file)}.tokens.parquet`),
      filters: { Parquet: ["parquet"], "JSON Lines": ["jsonl"] },
    });
    if (!output) return;
    // The dialog has asked before it names a file that exists.
    const ran = await commandLine.run(`Exporting ${basename(file)}`, ["export", file, "--force", "-o", output.fsPath]);
    const said = ran.messages.map((message) => message.replaceAll(dirname(file) + sep, ""));
    const [result, problems] = [
      said.filter((message) => WROTE.test(message)),
      said.filter((message) => !WROTE.test(message)),
    ];
    const more = problems.length > 1 ? [`The log has ${number(problems.length - 1)} more.`] : [];
    tell([...result, ...problems.slice(0, 1), ...more], ran.hasFailures || problems.length > 0, output);
  }

  return [command("labelwright.split", split), command("labelwright.export", exportTokens)];
}
