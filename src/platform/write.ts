import { randomUUID } from "node:crypto";
import { mkdir, open, realpath, rename, rm, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { Failure } from "../core/problems";
import { codeOf, fileFailure, kindOfPath } from "./files";

/** Writes a file whole or not at all. One that exists keeps its mode, and a link stays a link. */
export async function writeWhole(path: string, chunks: AsyncIterable<string> | Iterable<string>): Promise<void> {
  const real = await realpath(path).catch(() => path);
  const temporary = `${real}.${randomUUID()}.incomplete`;
  try {
    await mkdir(dirname(real), { recursive: true });
    const file = await open(temporary, "wx", (await stat(real).catch(() => undefined))?.mode);
    try {
      for await (const chunk of chunks) await file.appendFile(chunk);
      await file.sync();
    } finally {
      await file.close();
    }
    await rename(temporary, real);
  } catch (error) {
    await rm(temporary, { force: true }).catch(() => {});
    throw codeOf(error)?.startsWith("E") ? fileFailure("write", path, error) : error;
  }
}

/** Writes nothing if one of the files is there already. */
export async function writeNewFiles(folder: string, files: ReadonlyMap<string, string>): Promise<void> {
  for (const name of files.keys()) {
    if (await kindOfPath(join(folder, name)))
      throw new Failure(`${join(folder, name)} exists already. Choose another folder, or remove it.`);
  }
  for (const [name, text] of files) await writeWhole(join(folder, name), [text]);
}
