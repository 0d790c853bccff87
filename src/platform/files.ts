import { isUtf8 } from "node:buffer";
import { channel } from "node:diagnostics_channel";
import { createReadStream, createWriteStream, rmSync } from "node:fs";
import { mkdtemp, stat } from "node:fs/promises";
import { homedir, tmpdir } from "node:os";
import { isAbsolute, join, relative, resolve, sep } from "node:path";
import { buffer } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import iconv from "iconv-lite";
import { Failure, messageOf } from "../core/problems";
import { megabytes } from "../core/text/phrases";

export const STANDARD_INPUT = "-";

/** What is read at a time, and what an encoding is told from. */
export const SAMPLE_BYTES = 256 * 1024;
/** Readers work a piece at a time. What they make of one this small dies young, which halves the cost of collecting it. */
const PIECE_LENGTH = 32 * 1024;
const MAX_WHOLE_FILE_LENGTH = 64e6;

/** Told when a file is readable but may not be read as its author meant. */
export type Notify = (message: string) => void;

/** The diagnostics channel on which each `Reading` is published as it goes on, for a front end to show. */
export const READING = "labelwright:reading";

export interface Reading {
  readonly name: string;
  readonly startedAt: number;
  /** Missing for a pipe. */
  readonly total?: number;
  done: number;
  isOver: boolean;
}

const readings = channel(READING);

/** Gives the function to call with each further amount that has been read, and with none at the end. */
export function startReading(name: string, total: number | undefined): (amount?: number) => void {
  const reading: Reading = { name, total, startedAt: Date.now(), done: 0, isOver: false };
  return (amount) => {
    [reading.done, reading.isOver] = [reading.done + (amount ?? 0), amount === undefined];
    readings.publish(reading);
  };
}

const CAUSES: Record<string, string> = {
  ENOENT: "there is no such file",
  ENOTDIR: "there is no such file",
  EISDIR: "it is a folder",
  EACCES: "permission is denied",
  EPERM: "permission is denied",
  ENOSPC: "the disk is full",
  EDQUOT: "your share of the disk is full",
  EFBIG: "it would be larger than the system allows",
  EBUSY: "another program is using it",
  EROFS: "the disk is read-only",
};

export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && "code" in error ? String(error.code) : undefined;
}

export function fileFailure(action: string, path: string, error: unknown): Failure {
  if (error instanceof Failure) return error;
  return new Failure(`Cannot ${action} ${path}: ${CAUSES[codeOf(error) ?? ""] ?? messageOf(error)}.`);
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
  if (kind !== "file") throw new Failure(`Cannot read ${path}: ${kind ? CAUSES.EISDIR : CAUSES.ENOENT}.`);
}

export const MISSING = "missing";

/** Changes whenever the file does. */
export async function versionOf(path: string): Promise<string> {
  const stats = await stat(path).catch(() => undefined);
  return stats ? `${stats.ino} ${stats.size} ${stats.mtimeMs}` : MISSING;
}

/** A byte-order mark wins over the encoding that is `given`. */
export function encodingOf(start: Buffer, name: string, given?: string): string {
  const signature = start.toString("latin1", 0, 4);
  if (signature === "PAR1" && start.includes(0)) throw new Failure(`${name} is a Parquet file, not text.`);
  if (signature === "PK\x03\x04") throw new Failure(`${name} is a workbook or an archive. Save it as CSV.`);
  if (signature.startsWith("\x1f\x8b")) throw new Failure(`${name} is compressed. Unpack it first.`);
  if (signature.startsWith("\xef\xbb\xbf")) return "utf-8";
  if (given && !/^(\xff\xfe|\xfe\xff)/.test(signature)) return given;
  if (signature.startsWith("\xff\xfe") || /^[^\0]\0[^\0]\0/.test(signature)) return "utf-16le";
  if (signature.startsWith("\xfe\xff") || /^\0[^\0]\0[^\0]/.test(signature)) return "utf-16be";
  // The sample may end inside a character.
  const isValid = [0, 1, 2, 3].some((less) =>
    isUtf8(start.subarray(0, start.length - (start.length < SAMPLE_BYTES ? 0 : less))),
  );
  if (isValid) return "utf-8";
  // Two letters of Windows-1252 can be valid UTF-8 by chance.
  const [sound = 0, broken = 0] = [/[^\0-\x7f\uFFFD]/g, /\uFFFD/g].map(
    (pattern) => start.toString().match(pattern)?.length,
  );
  return sound >= broken ? "utf-8" : "windows-1252";
}

/** Streams a file, or standard input, as text without its byte-order mark. */
export async function* readChunks(path: string, notify?: Notify, name = path, given?: string): AsyncGenerator<string> {
  let decoder: ReturnType<typeof iconv.getDecoder> | undefined;
  let warned = false;
  const isWatched = readings.hasSubscribers && path !== STANDARD_INPUT;
  const advance = startReading(name, (isWatched && (await stat(path).catch(() => undefined))?.size) || undefined);
  try {
    const stream = path === STANDARD_INPUT ? process.stdin : createReadStream(path, { highWaterMark: SAMPLE_BYTES });
    for await (const bytes of stream as AsyncIterable<Buffer>) {
      if (!decoder) {
        const encoding = encodingOf(bytes, name, given);
        if (encoding === "windows-1252" && !given) notify?.(`${name} is not UTF-8, and is read as Windows-1252.`);
        decoder = iconv.getDecoder(encoding);
      }
      const text = decoder.write(bytes);
      if (!warned && text.includes("\uFFFD") && !bytes.includes("\uFFFD")) {
        warned = true;
        const near = /.{0,20}\uFFFD.{0,20}/.exec(text)?.[0];
        notify?.(`${name} has bytes that are not UTF-8, first in ${JSON.stringify(near)}. Each is read as U+FFFD.`);
      }
      for (let start = 0; start < text.length; start += PIECE_LENGTH) yield text.slice(start, start + PIECE_LENGTH);
      advance(bytes.length);
    }
  } catch (error) {
    throw fileFailure("read", name, error);
  } finally {
    advance();
  }
  yield decoder?.end() ?? "";
}

/** For files that are small by nature: templates, vocabularies, label lists, settings. */
export async function readText(path: string, notify?: Notify): Promise<string> {
  let text = "";
  for await (const chunk of readChunks(path, notify)) {
    text += chunk;
    if (text.length > MAX_WHOLE_FILE_LENGTH) {
      throw new Failure(
        `${path} is larger than the limit of ${megabytes(MAX_WHOLE_FILE_LENGTH)} for a file of its kind.`,
      );
    }
  }
  return text;
}

/** A file's first text, and how it is encoded. */
export async function sampleOf(
  path: string,
  name = path,
): Promise<{ text: string; encoding: { name: string; hasMark: boolean } }> {
  const bytes = await buffer(createReadStream(path, { end: SAMPLE_BYTES - 1 })).catch((error: unknown) => {
    throw fileFailure("read", name, error);
  });
  const encoding = encodingOf(bytes, name);
  return {
    text: iconv.decode(bytes, encoding),
    encoding: { name: encoding, hasMark: bytes.toString("utf8", 0, 3) === "\uFEFF" },
  };
}

const copies = new Map<string, Promise<string>>();

/** A path that can be read more than once: what comes through a pipe is kept on disk until the process ends. */
export async function rereadable(path: string): Promise<string> {
  await requireFile(path);
  if (path !== STANDARD_INPUT && (await stat(path)).isFile()) return path;
  const copy = copies.get(resolve(path)) ?? copyOf(path);
  copies.set(resolve(path), copy);
  return copy;
}

async function copyOf(path: string): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), "labelwright-"));
  process.once("exit", () => rmSync(folder, { recursive: true, force: true }));
  const copy = join(folder, "input");
  await pipeline(path === STANDARD_INPUT ? process.stdin : createReadStream(path), createWriteStream(copy)).catch(
    (error: unknown) => {
      throw fileFailure("write", copy, error);
    },
  );
  return copy;
}
