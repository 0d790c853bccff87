import { randomUUID } from "node:crypto";
import { access, constants, mkdir, open, readlink, realpath, rename, rm, stat } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { Failure } from "../core/problems";
import { codeOf, fileFailure, kindOfPath } from "./files";

/** Also for a link whose target is not there yet. */
async function targetOf(path: string): Promise<string> {
  const real = await realpath(path).catch(() => undefined);
  const linked = real === undefined ? await readlink(path).catch(() => undefined) : undefined;
  return real ?? (linked === undefined ? path : resolve(dirname(path), linked));
}

/** Writes a file whole or not at all. One that exists keeps its mode and owner, and a link stays a link. */
export async function writeWhole(
  path: string,
  chunks: AsyncIterable<string | Buffer> | Iterable<string>,
): Promise<void> {
  const real = await targetOf(path);
  const temporary = `${real}.${randomUUID()}.incomplete`;
  try {
    await mkdir(dirname(real), { recursive: true });
    const earlier = await stat(real).catch(() => undefined);
    // A rename would replace a read-only file without a word.
    if (earlier) await access(real, constants.W_OK);
    const file = await open(temporary, "wx", earlier?.mode);
    try {
      if (earlier) await file.chown(earlier.uid, earlier.gid).catch(() => {});
      // The mode that `open` was given has been through the umask.
      if (earlier) await file.chmod(earlier.mode).catch(() => {});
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
