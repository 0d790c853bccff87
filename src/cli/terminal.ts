// Results go to standard output. Everything else goes to standard error.

import { once } from "node:events";
import { constants } from "node:os";
import { SingleBar } from "cli-progress";
import { megabytes, visible } from "../core/text/phrases";
import { QUIET_DOWNLOAD_BYTES, type Downloads } from "../platform/hub/model-files";

export const EXIT = { done: 0, dataErrors: 1, couldNotRun: 2 };

const interruption = new AbortController();
export const { signal } = interruption;

/** Ends the process quietly when its reader has gone, and after a moment to tidy up when it is told to. */
export function handleEarlyEnd(): void {
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") say(`Cannot write the results: ${error.message}.`);
    process.exit(error.code === "EPIPE" ? EXIT.done : EXIT.couldNotRun);
  });
  // Nobody is left to tell.
  process.stderr.on("error", () => {});
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    process.once(name, () => {
      interruption.abort();
      process.exitCode = 128 + constants.signals[name];
      setTimeout(() => process.exit(128 + constants.signals[name]), 200);
    });
  }
}

export function say(message: string): void {
  process.stderr.write(`${process.stderr.isTTY ? "\r\x1b[K" : ""}${message}\n`);
}

let hasPrinted = false;
let latest: { bar: SingleBar; givesWay: boolean } | undefined;

/** Results that are printed on the terminal are progress enough. */
export function isTerminalFree(): boolean {
  return !latest?.bar.isActive && !(hasPrinted && process.stdout.isTTY);
}

/** Waits for a slow reader. */
export async function print(output: string | Buffer): Promise<void> {
  if (output.length === 0) return;
  hasPrinted = true;
  if (process.stdout.isTTY && latest?.givesWay) latest.bar.stop();
  if (!process.stdout.write(output)) await once(process.stdout, "drain");
}

/** Draws nothing unless standard error is a terminal. One that `givesWay` ends when anything else is to be drawn. */
export function progressBar(
  title: string,
  total: number,
  { format = "{bar} {percentage}% · {eta_formatted} left", givesWay = false } = {},
): SingleBar {
  if (latest?.givesWay) latest.bar.stop();
  const options = { format: `{title} ${format}`, stream: process.stderr, barsize: 24, clearOnComplete: true };
  const bar = new SingleBar({ ...options, linewrap: true });
  bar.start(total, 0, { title: visible(title), amount: "" });
  latest = { bar, givesWay };
  return bar;
}

export const downloads: Downloads = {
  signal,
  begin(name, bytes) {
    if (bytes > QUIET_DOWNLOAD_BYTES) say(`Downloading ${name} (${megabytes(bytes)})`);
    const bar = progressBar(name, bytes);
    return Promise.resolve({ advance: (received) => bar.update(received), end: () => bar.stop() });
  },
};
