import { parseLine } from "../../core/gector/line";
import { emphasisOf } from "../../core/gector/reading";
import type { Emphasis } from "../../protocol/server";
import type { TagFile } from "./tag-file";

export async function emphasis(file: TagFile, first: number, last: number): Promise<Emphasis> {
  const { delimiters } = await file.dialect();
  return file.lines.all
    .slice(first, last + 1)
    .map((text, index) => ({ line: first + index, ...emphasisOf(parseLine(text, delimiters).items, delimiters) }));
}
