// Writing a line by typing its sentences.

import { targetOf } from "./apply";
import { deriveTags } from "./derive";
import type { Dialect } from "./dialect";
import { parseLine, sourceOf, splitWords, START, type TaggedWord } from "./line";
import { isByCharacter, joinSentence, splitSentence, unitOf } from "./sentence";
import { APPEND, isOpaque, KEEP } from "./tags";

/** A line's two sentences, as the user would type them. */
export function sentencesOf(words: readonly TaggedWord[], { verbs }: Dialect): { source: string; target: string } {
  const source = sourceOf(words);
  const unit = isByCharacter(source) ? "character" : "word";
  return { source: joinSentence(source, unit), target: joinSentence(targetOf(words, verbs), unit) };
}

/** Sets typed punctuation apart, except in `known` words. A full stop counts at the sentence's end only. */
function typedWords(text: string, known: ReadonlySet<string>): string[] {
  return splitWords(text).flatMap((word, index, all) => {
    const ending = index === all.length - 1 ? /^([^.]*[\p{L}\p{N}])([.,;:!?])$/u : /^(.*[\p{L}\p{N}])([,;:!?])$/u;
    return (!known.has(word) && ending.exec(word)?.slice(1)) || word;
  });
}

export function newPair(source: string, target: string, dialect: Dialect): TaggedWord[] {
  const byCharacter = unitOf("auto", source, target) === "character";
  const split = (text: string): string[] =>
    byCharacter ? splitSentence(text, "character") : typedWords(text, new Set());
  return deriveTags(split(source), split(target), dialect.verbs);
}

/** A line's words with the tags for another correction. A tag of unknown effect stays where its word is left alone. */
export function withCorrection(line: string, correction: string, dialect: Dialect): TaggedWord[] {
  const { items } = parseLine(line, dialect.delimiters);
  const source = sourceOf(items);
  const known = new Set([...source, ...targetOf(items, dialect.verbs)]);
  const target = isByCharacter(source) ? splitSentence(correction, "character") : typedWords(correction, known);
  const before = [
    items[0]?.word === START ? items[0] : undefined,
    ...items.filter(({ word }, at) => word && (at > 0 || word !== START)),
  ];
  return deriveTags(source, target, dialect.verbs).map(({ word, tags }, index) => {
    const opaque = before[index]?.tags.filter((tag) => isOpaque(word, tag, dialect.verbs)) ?? [];
    const stays = tags.every((tag) => tag === KEEP || tag.startsWith(APPEND));
    return { word, tags: stays && opaque.length > 0 ? [...opaque, ...tags.filter((tag) => tag !== KEEP)] : tags };
  });
}
