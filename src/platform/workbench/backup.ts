// Unsaved work, as a folder with the file as it was opened and the edits over it.

import { randomUUID } from "node:crypto";
import { mkdir, rm } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod/mini";
import { editSchema } from "../../core/workbench/edits";
import { readJsonFile } from "../json-file";
import { writeWhole } from "../write";
import { duplicate, Snapshot } from "./snapshot";
import { TableFile } from "./table-file";

const [TABLE, EDITS] = ["table", "edits.json"];

/** Every later release must read this. A change to it takes a new version, with a migration from this one. */
const backupSchema = z.object({
  version: z.literal(1),
  reading: z.object({
    encoding: z.string(),
    layout: z.object({
      format: z.enum(["delimited", "lines", "array"]),
      delimiter: z.string(),
      headerLine: z.number(),
    }),
    isParquet: z.boolean(),
    labelNames: z.record(z.string(), z.array(z.string())),
  }),
  log: z.array(editSchema),
  /** How many edits of the log the file on disk has, and that file's version. */
  saved: z.number(),
  diskVersion: z.string(),
});

export type Unsaved = Pick<z.output<typeof backupSchema>, "log" | "saved" | "diskVersion">;

/** The result names the backup. */
export async function writeBackup(within: string, { snapshot, reading }: TableFile, unsaved: Unsaved): Promise<string> {
  const text = JSON.stringify({ version: 1, reading, ...unsaved });
  await snapshot.ready;
  const folder = join(within, randomUUID());
  await mkdir(folder, { recursive: true, mode: 0o700 });
  try {
    await duplicate(snapshot.path, join(folder, TABLE));
    await writeWhole(join(folder, EDITS), [text]);
  } catch (error) {
    await removeBackup(folder);
    throw error;
  }
  return folder;
}

export async function readBackup(folder: string, path: string, copies: string): Promise<{ file: TableFile } & Unsaved> {
  const { reading, log, saved, diskVersion } = await readJsonFile(join(folder, EDITS), backupSchema);
  return {
    file: await TableFile.over(path, await Snapshot.ofCopy(join(folder, TABLE), copies), reading),
    log,
    saved,
    diskVersion,
  };
}

export function removeBackup(folder: string): Promise<void> {
  return rm(folder, { recursive: true, force: true });
}
