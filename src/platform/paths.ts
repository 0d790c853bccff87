import { stat } from "node:fs/promises";
import { homedir } from "node:os";
import { extname, isAbsolute, relative, resolve, sep } from "node:path";
import { causedFailure } from "./file-failure";

export const STANDARD_INPUT = "-";

export const TABLE_EXTENSIONS = ["csv", "tsv", "tab", "jsonl", "ndjson", "json", "parquet"];

export function isTableName(name: string): boolean {
  return TABLE_EXTENSIONS.includes(extname(name).slice(1).toLowerCase());
}

export function isTemplateFile(name: string): boolean {
  return /\.lwprompt$/i.test(name);
}

export function resolvePath(folder: string, path: string): string {
  return resolve(folder, path.replace(/^~(?=$|[\\/])/, homedir));
}

/** A path within `folder` is made relative to it, so that it can be committed. */
export function portablePath(folder: string, path: string): string {
  const within = relative(folder, path);
  return within.startsWith("..") || isAbsolute(within) ? path : `./${within.split(sep).join("/")}`;
}

export async function kindOfPath(path: string): Promise<"file" | "folder" | undefined> {
  const stats = await stat(path).catch(() => undefined);
  return stats && (stats.isDirectory() ? "folder" : "file");
}

/** Fails early, before a tokenizer is downloaded for a file that is not there. */
export async function requireFile(path: string): Promise<void> {
  if (path === STANDARD_INPUT) return;
  const kind = await kindOfPath(path);
  if (kind !== "file") throw causedFailure("read", path, kind ? "EISDIR" : "ENOENT");
}

export const MISSING = "missing";

/** Changes whenever the file does. */
export async function versionOf(path: string): Promise<string> {
  const stats = await stat(path).catch(() => undefined);
  return stats ? `${stats.ino} ${stats.size} ${stats.mtimeMs}` : MISSING;
}
