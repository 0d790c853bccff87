// Unsaved work, as a folder with the file as it was opened and the edits over it.

import { randomUUID } from "node:crypto";
import { mkdir, rm } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod/mini";
import { declaredLabel, editSchema } from "../../core/workbench/edits";
import type { Sheet } from "../../core/workbench/sheet";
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
  /** As they were when the file was opened: the settings may have changed since, and would give the log another meaning. */
  labelColumn: z.string(),
  settings: z.object({
    textColumn: z.string(),
    declared: z.array(declaredLabel),
    numbering: z.enum(["always", "never", "by-content"]),
  }),
  log: z.array(editSchema),
  /** How many edits of the log the file on disk has, and that file's version. */
  saved: z.number(),
  diskVersion: z.string(),
});

export type Unsaved = Pick<z.output<typeof backupSchema>, "saved" | "diskVersion">;

/** The result names the backup. */
export async function writeBackup(
  within: string,
  { snapshot, reading }: TableFile,
  { labelColumn, settings, edits: { log } }: Sheet,
  unsaved: Unsaved,
): Promise<string> {
  const text = JSON.stringify({ version: 1, reading, labelColumn, settings, log, ...unsaved });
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

/** The sheet has its edits, and is not yet indexed. */
export async function readBackup(
  folder: string,
  path: string,
  copies: string,
): Promise<{ file: TableFile; sheet: Sheet } & Unsaved> {
  const { reading, labelColumn, settings, log, saved, diskVersion } = await readJsonFile(
    join(folder, EDITS),
    backupSchema,
  );
  const file = await TableFile.over(path, await Snapshot.ofCopy(join(folder, TABLE), copies), reading);
  const sheet = file.sheetWith(labelColumn, settings);
  for (const edit of log) sheet.apply(edit);
  return { file, sheet, saved, diskVersion };
}

export function removeBackup(folder: string): Promise<void> {
  return rm(folder, { recursive: true, force: true });
}
