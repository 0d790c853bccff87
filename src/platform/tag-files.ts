import { open, readdir } from "node:fs/promises";
import { join } from "node:path";
import { looksLikeTagFile, type Delimiters } from "../core/gector/line";
import { encodeLines, type EncodedLine, type WordEncoder } from "../core/gector/subwords";
import { isInShard, type Shard } from "../core/shard";
import { splitLines } from "../core/text/lines";
import { readChunks, type Notify } from "./read";

const SAMPLE_BYTES = 4096;
const BATCHES_AHEAD = 4;
const SKIPPED_FOLDERS = /^(\.|node_modules$|site-packages$|__pycache__$)/;

/** Streams a tag file's lines in batches, parsed and, given an encoder, encoded. `first` is a batch's first line, from 1. */
export async function* readTagFile(
  path: string,
  delimiters: Delimiters,
  encoder: WordEncoder | undefined,
  notify?: Notify,
  /** The lines of the others come as blank ones. */
  shard?: Shard,
): AsyncGenerator<{ first: number; lines: EncodedLine[] }> {
  type Batch = { first: number; lines: EncodedLine[] };
  // The tokenizer has threads of its own, so it works on the next batches while the caller has this one.
  const ahead: Promise<Batch>[] = [];
  try {
    for await (const batch of splitLines(readChunks(path, notify))) {
      const encoding = encodeLines(
        batch.map(({ number, text }) => (isInShard(number, shard) ? text : "")),
        delimiters,
        encoder,
      ).then((lines) => ({ first: batch[0]?.number ?? 1, lines }));
      encoding.catch(() => {});
      ahead.push(encoding);
      if (ahead.length > BATCHES_AHEAD) yield* ahead.splice(0, 1);
    }
  } catch (error) {
    yield* ahead;
    throw error;
  }
  yield* ahead;
}

/** The files below a folder that are tag files by name, or by content under either these delimiters or the usual ones. */
export async function* findTagFiles(
  folder: string,
  delimiters: Delimiters,
  signal: AbortSignal,
): AsyncGenerator<string> {
  for (const entry of await readdir(folder, { withFileTypes: true }).catch(() => [])) {
    signal.throwIfAborted();
    const path = join(folder, entry.name);
    if (entry.isDirectory() && !SKIPPED_FOLDERS.test(entry.name)) yield* findTagFiles(path, delimiters, signal);
    if (!entry.isFile()) continue;
    const start = /\.gector$/i.test(entry.name) ? undefined : await startOf(path).catch(() => "");
    if (
      start === undefined ||
      looksLikeTagFile(start) ||
      (start.includes("$START") && looksLikeTagFile(start, delimiters))
    )
      yield path;
  }
}

async function startOf(path: string): Promise<string> {
  const file = await open(path);
  try {
    const { buffer, bytesRead } = await file.read(Buffer.alloc(SAMPLE_BYTES));
    return buffer.toString("utf8", 0, bytesRead);
  } finally {
    await file.close();
  }
}
