// Work on a whole file that the editor leaves to the command line, in a process of its own.

import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import * as vscode from "vscode";
import { Failure } from "../core/problems";
import { forNotification } from "./commands";

/** The exit code of a run that was made, and found errors in the data. */
const DATA_ERRORS = 1;
const ONLY_FOR_TERMINAL = /^(Add --help|Downloading )/;

export interface Ran {
  /** What it said on standard error. */
  readonly messages: readonly string[];
  readonly hasFailures: boolean;
}

export class CommandLine {
  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  /** With a notification that can cancel it. `onLine` gets its standard output. */
  run(title: string, flags: readonly string[], onLine: (line: string) => void = () => {}): Thenable<Ran> {
    const options = {
      location: vscode.ProgressLocation.Notification,
      title: forNotification(title),
      cancellable: true,
    };
    return vscode.window.withProgress(options, async (_, cancellation) => {
      const child = spawn(process.execPath, [this.context.asAbsolutePath("dist/cli.js"), ...flags], {
        env: { ...process.env, ELECTRON_RUN_AS_NODE: "1" },
        stdio: ["ignore", "pipe", "pipe"],
      });
      cancellation.onCancellationRequested(() => child.kill());
      const messages: string[] = [];
      createInterface(child.stdout).on("line", onLine);
      createInterface(child.stderr).on("line", (line) => {
        this.log.info(line);
        if (line && !ONLY_FOR_TERMINAL.test(line)) messages.push(line);
      });
      const code = await new Promise<number | null>((resolve, reject) =>
        child.on("close", resolve).on("error", reject),
      );
      if (code === 0 || code === DATA_ERRORS) return { messages, hasFailures: code === DATA_ERRORS };
      if (cancellation.isCancellationRequested) throw new vscode.CancellationError();
      throw new Failure((code !== null && messages.at(-1)) || `${title} ended unexpectedly. Try again.`);
    });
  }
}
