// A file is written under a temporary name beside its own. The name says whose it is, so that one which a killed
// process left behind is removed by the next.

import { createHash, randomBytes } from "node:crypto";
import { rmSync } from "node:fs";
import { mkdtemp, readdir, rm } from "node:fs/promises";
import { hostname, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { codeOf } from "./file-failure";

/** A process id means nothing on another machine that shares the folder. */
const MACHINE = createHash("sha256").update(hostname()).digest("hex").slice(0, 8);
const OURS = new RegExp(`^\\.labelwright-${MACHINE}-(\\d+)-[\\da-f]{12}\\.incomplete$`);

export function isRunning(processId: number): boolean {
  try {
    return process.kill(processId, 0);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}

/** It is not made from the file's own name, which may be as long as a name can be. */
export async function temporaryBeside(path: string): Promise<string> {
  const folder = dirname(path);
  for (const name of await readdir(folder).catch(() => [])) {
    const owner = OURS.exec(name)?.[1];
    if (owner && !isRunning(Number(owner))) await rm(join(folder, name), { force: true }).catch(() => {});
  }
  return join(folder, `.labelwright-${MACHINE}-${process.pid}-${randomBytes(6).toString("hex")}.incomplete`);
}

/** It is removed when the process ends, at the latest. */
export async function temporaryFolder(): Promise<{ path: string; remove: () => void }> {
  const path = await mkdtemp(join(tmpdir(), "labelwright-"));
  const remove = (): void => {
    process.off("exit", remove);
    rmSync(path, { recursive: true, force: true });
  };
  process.once("exit", remove);
  return { path, remove };
}
