// Finding and renaming a tag in every tag file of the workspace.

import { type Location, type Position, type Range, type TextEdit, type WorkspaceEdit } from "vscode-languageserver";
import { URI } from "vscode-uri";
import { itemAt, parseLine, splitWords, tagSpans, type Delimiters } from "../../core/gector/line";
import { Failure } from "../../core/problems";
import { splitLines } from "../../core/text/lines";
import { number, quote } from "../../core/text/phrases";
import { readChunks, sampleOf } from "../../platform/read";
import { settingsFor } from "../../platform/settings";
import { findTagFiles } from "../../platform/tag-files";
import { delimitersOf } from "../../platform/tag-project";
import { PAGE_SCHEME } from "../../protocol/server";
import { inLine } from "../lines";
import type { TagFile } from "./tag-file";

/** The editor holds every file that it lists or edits in memory. */
const MOST_REFERENCES = 10_000;
const MOST_RENAMED = 100_000;

export interface TagWorkspace {
  readonly folders: readonly string[];
  readonly open: readonly TagFile[];
  readonly signal: AbortSignal;
}

interface Use extends Location {
  readonly delimiters: Delimiters;
  /** Set where the file is read from the disk. */
  readonly path?: string;
}

export async function tagAt(
  file: TagFile,
  { line, character }: Position,
): Promise<{ placeholder: string; range: Range } | undefined> {
  const { delimiters } = await file.dialect();
  const found = itemAt(parseLine(file.lines.at(line), delimiters).items, character, delimiters);
  const [placeholder, span] = [found?.item.tags[found.tag], found && tagSpans(found.item, delimiters)[found.tag]];
  return placeholder && span ? { placeholder, range: inLine(line).rangeOf(span) } : undefined;
}

/** Open files are searched as they stand in the editor. */
async function* usesOf(tag: string, origin: TagFile, { folders, open, signal }: TagWorkspace): AsyncGenerator<Use> {
  function* inText(text: string, line: number, file: Omit<Use, "range">): Generator<Use> {
    for (const item of text.includes(tag) ? parseLine(text, file.delimiters).items : []) {
      for (const [at, span] of tagSpans(item, file.delimiters).entries())
        if (item.tags[at] === tag) yield { ...file, range: inLine(line).rangeOf(span) };
    }
  }
  // A page of a large file is not the file.
  const whole = open.filter(({ uri }) => URI.parse(uri).scheme !== PAGE_SCHEME);
  for (const file of whole.includes(origin) ? new Set([origin, ...whole]) : whole) {
    const { delimiters } = await file.dialect();
    for (const [line, text] of file.lines.all.entries())
      if (text.includes(tag)) yield* inText(text, line, { uri: file.uri, delimiters });
  }
  const searched = new Set(whole.map(({ path }) => path));
  for (const folder of folders) {
    for await (const path of findTagFiles(folder, (await origin.dialect()).delimiters, signal)) {
      if (searched.has(path)) continue;
      searched.add(path);
      const file = { uri: URI.file(path).toString(), path, delimiters: delimitersOf(await settingsFor(path)) };
      for await (const lines of splitLines(readChunks(path))) {
        signal.throwIfAborted();
        for (const { text, number: line } of lines) if (text.includes(tag)) yield* inText(text, line - 1, file);
      }
    }
  }
}

export async function references(
  file: TagFile,
  position: Position,
  workspace: TagWorkspace,
  warn: (message: string) => void,
): Promise<Location[]> {
  const tag = (await tagAt(file, position))?.placeholder;
  const found: Location[] = [];
  for await (const { uri, range } of tag ? usesOf(tag, file, workspace) : []) {
    if (found.push({ uri, range }) < MOST_REFERENCES) continue;
    warn(`The first ${number(MOST_REFERENCES)} uses of the tag are shown.`);
    break;
  }
  return found;
}

export async function rename(
  file: TagFile,
  position: Position,
  newText: string,
  workspace: TagWorkspace,
): Promise<WorkspaceEdit | undefined> {
  const tag = (await tagAt(file, position))?.placeholder;
  if (!tag) return undefined;
  const changes: Record<string, TextEdit[]> = {};
  let total = 0;
  for await (const use of usesOf(tag, file, workspace)) {
    if (!changes[use.uri]) await checkRename(newText, use);
    if (++total > MOST_RENAMED)
      throw new Failure(
        `${quote(tag)} is used more often than the ${number(MOST_RENAMED)} times that can be renamed at once.`,
      );
    (changes[use.uri] ??= []).push({ range: use.range, newText });
  }
  return { changes };
}

async function checkRename(tag: string, { delimiters, path }: Use): Promise<void> {
  if (splitWords(tag)[0] !== tag || tag.includes(delimiters.word) || tag.includes(delimiters.tag)) {
    throw new Failure("A tag cannot be empty, or hold a space or a delimiter.");
  }
  // The editor would open it as UTF-8, and save it mangled.
  if (path && (await sampleOf(path)).encoding.name === "windows-1252")
    throw new Failure(`${path} is not UTF-8. First Reopen it with Encoding, then Save it with Encoding as UTF-8.`);
}
