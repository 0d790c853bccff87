// Results go to standard output. Everything else goes to standard error.

import { once } from "node:events";
import { constants } from "node:os";
import { SingleBar } from "cli-progress";
import { megabytes } from "../core/text/phrases";
import type { Downloads } from "../platform/hub/model-files";

export const EXIT = { done: 0, dataErrors: 1, couldNotRun: 2 };

const interruption = new AbortController();
export const { signal } = interruption;

/** Ends the process quietly when its reader has gone, and after a moment to tidy up when it is told to. */
export function handleEarlyEnd(): void {
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") say(`Cannot write the results: ${error.message}.`);
    process.exit(error.code === "EPIPE" ? EXIT.done : EXIT.couldNotRun);
  });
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

/** Waits for a slow reader. */
export async function print(output: string | Buffer): Promise<void> {
  if (!process.stdout.write(output)) await once(process.stdout, "drain");
}

/** Draws nothing unless standard error is a terminal. */
export function progressBar(title: string, total: number): SingleBar {
  const format = `${title} {bar} {percentage}% · {eta_formatted} left`;
  const bar = new SingleBar({ format, stream: process.stderr, barsize: 24, clearOnComplete: true, linewrap: true });
  bar.start(total, 0);
  return bar;
}

export const downloads: Downloads = {
  signal,
  begin(name, bytes) {
    if (bytes > 1e5) say(`Downloading ${name} (${megabytes(bytes)})`);
    const bar = progressBar(name, bytes);
    return Promise.resolve({ advance: (received) => bar.update(received), end: () => bar.stop() });
  },
};
