// Between parallel text, tag files and M2. Each reader gives pairs, and each pair can be written in any form.

import type { Line } from "../text/lines";
import { count, quote, quoteAll } from "../text/phrases";
import { targetOf } from "./apply";
import { deriveTags } from "./derive";
import type { Dialect } from "./dialect";
import { PairError } from "./diff";
import { isBlankLine, parseLine, sourceOf, type TaggedWord } from "./line";
import { annotatorsOf, correctedBy, readBlocks, writeBlock } from "./m2";
import { splitPasses } from "./passes";
import { joinSentence, splitSentence, unitOf, writeLine, type Unit } from "./sentence";
import { isOpaque } from "./tags";

export const FORMS = ["gector", "source", "target", "m2"] as const;
export type Form = (typeof FORMS)[number];

export interface Conversion {
  readonly to: Form;
  readonly by: Unit;
  /** Split each line into successive lines of one tag a word. */
  readonly passes: boolean;
  /** The only annotator to read from M2, or the one to write to it. */
  readonly annotator?: string;
}

interface Sentences {
  readonly source: readonly string[];
  readonly target: readonly string[];
  /** Where the pair came with tags, which are then kept as they are. */
  readonly tagged?: readonly TaggedWord[];
}

/** `read` may raise a `PairError`. */
export interface Pair {
  readonly line: number;
  readonly read: () => Sentences;
}

/** What to write for a pair. A pair that failed leaves an empty line, so that no other is shifted. */
export interface Converted {
  readonly line: number;
  readonly text: string;
  readonly error?: string;
}

/** Where both lines are blank there is no pair. The files must have as many lines as each other. */
export async function* parallelPairs(
  sources: AsyncIterable<Line[]>,
  targets: AsyncIterable<Line[]>,
  by: Unit,
): AsyncGenerator<Pair[]> {
  const others = targets[Symbol.asyncIterator]();
  let waiting: Line[] = [];
  try {
    for await (const lines of sources) {
      while (waiting.length < lines.length) {
        const more = await others.next();
        if (more.done) break;
        waiting = waiting.concat(more.value);
      }
      const corrections = waiting.splice(0, lines.length);
      yield lines.flatMap(({ number: line, text: source }, index) => {
        const target = corrections[index]?.text ?? "";
        if (isBlankLine(source) && isBlankLine(target)) return [];
        const unit = unitOf(by, source, target);
        return { line, read: () => ({ source: splitSentence(source, unit), target: splitSentence(target, unit) }) };
      });
    }
  } finally {
    await others.return?.();
  }
}

export async function* taggedPairs(
  batches: AsyncIterable<Line[]>,
  dialect: Dialect,
  { to, by }: Conversion,
  note: (message: string) => void,
): AsyncGenerator<Pair[]> {
  let [blank, skipped] = [0, 0];
  const unapplied = new Map<string, number>();
  function read(text: string): Sentences {
    const { items, problems } = parseLine(text, dialect.delimiters);
    if (problems[0]) throw new PairError(problems[0].message);
    for (const { word, tags } of to === "target" || to === "m2" ? items : []) {
      for (const tag of tags) if (isOpaque(word, tag, dialect.verbs)) unapplied.set(tag, (unapplied.get(tag) ?? 0) + 1);
    }
    const sentences = { source: sourceOf(items), target: targetOf(items, dialect.verbs) };
    return by === "character" ? byCharacter(sentences) : { ...sentences, tagged: items };
  }
  for await (const lines of batches) {
    yield lines.flatMap(({ number: line, text }) => {
      const isBlank = isBlankLine(text);
      if (isBlank) blank++;
      else skipped = blank;
      return isBlank ? [] : { line, read: () => read(text) };
    });
  }
  if (skipped > 0)
    note(`Skipped ${count(skipped, "blank line")}, so the output's lines are not numbered as the file's are.`);
  const total = [...unapplied.values()].reduce((sum, times) => sum + times, 0);
  if (total > 0)
    note(
      `${count(total, "tag")} left their words as they were, being unknown or not in the verb table: ${quoteAll(unapplied.keys(), 4)}.`,
    );
}

/** One pair for each annotator of each block; or, for one annotator, one for each block. */
export async function* m2Pairs(
  batches: AsyncIterable<Line[]>,
  { annotator, by }: Conversion,
  note: (message: string) => void,
): AsyncGenerator<Pair[]> {
  let absent = 0;
  for await (const blocks of readBlocks(batches)) {
    yield blocks.flatMap((block) => {
      const annotators = annotatorsOf(block);
      if (annotator !== undefined && block.edits.size > 0 && !annotators.includes(annotator)) absent++;
      return (annotator === undefined ? annotators : [annotator]).map((name) => ({
        line: block.line,
        read(): Sentences {
          const sentences = { source: block.source, target: correctedBy(block, name) };
          return by === "character" ? byCharacter(sentences) : sentences;
        },
      }));
    });
  }
  if (annotator !== undefined && absent > 0)
    note(`Annotator ${quote(annotator)} is missing from ${count(absent, "block")}, which were left uncorrected.`);
}

function byCharacter({ source, target }: Sentences): Sentences {
  return { source: Array.from(source.join("")), target: Array.from(target.join("")) };
}

export function convertPair({ line, read }: Pair, conversion: Conversion, dialect: Dialect): Converted {
  try {
    return { line, text: write(read(), conversion, dialect) };
  } catch (error) {
    if (!(error instanceof PairError)) throw error;
    return { line, text: conversion.to === "m2" ? "S\n\n" : "\n", error: error.message };
  }
}

function write(
  { source, target, tagged }: Sentences,
  { to, by, passes, annotator }: Conversion,
  dialect: Dialect,
): string {
  if (to === "source" || to === "target")
    return `${joinSentence(to === "source" ? source : target, by === "character" ? by : "word")}\n`;
  if (to === "m2") return writeBlock(source, target, annotator ?? "0");
  const words = tagged ?? deriveTags(source, target, dialect.verbs);
  if (!passes) return `${writeLine(words, dialect.delimiters)}\n`;
  const lines = splitPasses(words, dialect.verbs);
  if (!lines) throw new PairError("The line cannot be split into passes: the effect of one of its tags is unknown.");
  return lines.map((pass) => `${writeLine(pass, dialect.delimiters)}\n`).join("");
}
