// The M2 format: a source sentence, then each annotator's edits to it.

import type { Line } from "../text/lines";
import { count, number, quote } from "../text/phrases";
import { diffWords, PairError } from "./diff";
import { splitWords } from "./line";

const NOTHING = "-NONE-";

interface Edit {
  readonly line: number;
  readonly start: number;
  readonly end: number;
  readonly words: readonly string[];
}

export interface Block {
  readonly line: number;
  readonly source: readonly string[];
  /** By annotator. One who changed nothing has no edits. */
  readonly edits: Map<string, Edit[]>;
  /** A line that could not be read spoils the block: whose edit it was is unknown. */
  fault?: string;
}

export function looksLikeM2(start: string): boolean {
  return /^\s*S\s/.test(start) && /^A -?\d+ -?\d+\|\|\||\n\r?\nS /m.test(start);
}

export async function* readBlocks(batches: AsyncIterable<Line[]>): AsyncGenerator<Block[]> {
  let block: Block | undefined;
  // ChERRANT may list several ways to one target, as T0-A0, T0-A1 and so on.
  let isAlternative = false;
  let followsBlank = false;
  for await (const lines of batches) {
    const complete: Block[] = [];
    for (const { number: line, text } of lines) {
      const isSource = /^S(\s|$)/.test(text);
      // After a blank line, anything but an edit begins a block: a damaged one must not spoil the one before it.
      const begins = isSource || (followsBlank && !/^(A\s|T\d)/.test(text));
      followsBlank = text.trim() === "";
      if (followsBlank) continue;
      if (begins || !block) {
        if (block) complete.push(block);
        [block, isAlternative] = [{ line, source: isSource ? splitWords(text.slice(1)) : [], edits: new Map() }, false];
        if (!isSource) block.fault = `Line ${number(line)} is not the \`S\` line that begins an M2 block.`;
      } else if (/^T\d+/.test(text)) {
        isAlternative = /^T\d+-A[1-9]/.test(text);
      } else if (!isAlternative) {
        addEdit(block, line, text);
      }
    }
    yield complete;
  }
  if (block) yield [block];
}

function addEdit(block: Block, line: number, text: string): void {
  const match = /^A (-?\d+) (-?\d+)\|\|\|([^|]*)\|\|\|(.*)\|\|\|[^|]*\|\|\|[^|]*\|\|\|([^|]+)$/.exec(text.trim());
  if (!match) {
    block.fault ??= `Line ${number(line)}, ${quote(text)}, is not like \`A 0 1|||type|||correction|||REQUIRED|||-NONE-|||0\`.`;
    return;
  }
  const [, start, end, type, written = "", annotator = ""] = match;
  const edits = block.edits.get(annotator.trim()) ?? [];
  block.edits.set(annotator.trim(), edits);
  // CoNLL's files give alternatives as `a||b`.
  const correction = written.split("||")[0]?.trim() ?? "";
  // ERRANT's UNK and NUCLE's Um mark an error that was not corrected.
  if (["noop", "UNK", "Um"].includes(type ?? "") || start === "-1") return;
  edits.push({
    line,
    start: Number(start),
    end: Number(end),
    words: correction === NOTHING ? [] : splitWords(correction),
  });
}

/** A block with no `A` line has one annotator, who changed nothing. */
export function annotatorsOf({ edits }: Block): string[] {
  return edits.size > 0 ? [...edits.keys()].sort((a, b) => a.localeCompare(b, "en", { numeric: true })) : ["0"];
}

/** One annotator's corrected sentence. */
export function correctedBy({ source, edits, fault }: Block, annotator: string): string[] {
  if (fault) throw new PairError(fault);
  let target: string[] = [];
  let done = 0;
  for (const { line, start, end, words } of (edits.get(annotator) ?? []).toSorted(
    (a, b) => a.start - b.start || a.end - b.end,
  )) {
    if (start < 0 || end < start || end > source.length) {
      throw new PairError(
        `The edit on line ${number(line)} spans ${start} to ${end}, and the sentence has ${count(source.length, "word")}.`,
      );
    }
    if (start < done)
      throw new PairError(`The edit on line ${number(line)} overlaps another of annotator ${quote(annotator)}.`);
    target = target.concat(source.slice(done, start), words);
    done = end;
  }
  return target.concat(source.slice(done));
}

/** With the blank line that ends it. The types are ERRANT's for an edit that is missing, unnecessary or a replacement. */
export function writeBlock(source: readonly string[], target: readonly string[], annotator: string): string {
  const edits = diffWords(source, target).map(({ sourceStart, sourceEnd, targetStart, targetEnd }) => {
    const correction = target.slice(targetStart, targetEnd).join(" ");
    if (correction.includes("||") || correction === NOTHING)
      throw new PairError(`M2 cannot hold the correction ${quote(correction)}.`);
    const type = sourceStart === sourceEnd ? "M" : correction ? "R" : "U";
    return `${sourceStart} ${sourceEnd}|||${type}:OTHER|||${correction}`;
  });
  const lines = (edits.length > 0 ? edits : [`-1 -1|||noop|||${NOTHING}`]).map(
    (edit) => `A ${edit}|||REQUIRED|||${NOTHING}|||${annotator}\n`,
  );
  return `S ${source.join(" ")}\n${lines.join("")}\n`;
}
