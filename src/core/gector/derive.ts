// From a faulty sentence and its correction to tags.

import { distance } from "fastest-levenshtein";
import { diffWords } from "./diff";
import { START, type TaggedWord } from "./line";
import { APPEND, DELETE, KEEP, KEPT, MERGE_HYPHEN, MERGE_SPACE, REPLACE, SPLIT_HYPHEN, transformBetween } from "./tags";
import type { VerbForms } from "./verbs";

const MERGES = [
  { tag: MERGE_SPACE, joint: "" },
  { tag: MERGE_HYPHEN, joint: "-" },
];
/** Words are compared by this much of their beginnings, so that no word is slow to compare. */
const COMPARED_LENGTH = 32;

/** `sources` source words become `targets` target words by `tag`. It ends a way from the change's start that costs `cost`. */
interface Step {
  readonly cost: number;
  readonly sources: number;
  readonly targets: number;
  /** Missing for `$APPEND_` and `$REPLACE_`, whose word is the target's. */
  readonly tag?: string;
}

const APPENDING: Step = { cost: 0, sources: 0, targets: 1 };
const DELETING: Step = { cost: 0, sources: 1, targets: 0, tag: DELETE };

/**
 * Tags that turn `source` into `target`, `$START` first. A word gets at most one tag that changes it, and then any
 * `$APPEND_`s. `$MERGE_SWAP` is never written, because no inference code applies it.
 */
export function deriveTags(source: readonly string[], target: readonly string[], verbs: VerbForms): TaggedWord[] {
  const tagged = [{ word: START, tags: KEPT }];
  for (const word of source) tagged.push({ word, tags: KEPT });

  for (const { sourceStart, sourceEnd, targetStart, targetEnd } of diffWords(source, target)) {
    // With `$START` at 0, `last` is the index of the word before the next one of the source.
    let [last, next] = [sourceStart, targetStart];
    for (const { sources, targets, tag } of cheapestSteps(
      source.slice(sourceStart, sourceEnd),
      target.slice(targetStart, targetEnd),
      verbs,
    )) {
      const before = tagged[last];
      if (sources === 0 && before) before.tags = [...(before.tags === KEPT ? [] : before.tags), APPEND + target[next]];
      // In a merge, every word but the last carries the tag.
      const carriers = sources > 1 ? sources - 1 : sources;
      for (const own of tagged.slice(last + 1, last + 1 + carriers)) {
        own.tags = tag === KEEP ? KEPT : [tag ?? REPLACE + target[next]];
      }
      last += sources;
      next += targets;
    }
  }
  return tagged;
}

/** The cost of a step is the number of characters that it retypes, so a transform is free. */
function cheapestSteps(source: readonly string[], target: readonly string[], verbs: VerbForms): Step[] {
  // Most changes leave no choice.
  if (source.length === 0) return target.map(() => APPENDING);
  if (target.length === 0) return source.map(() => DELETING);
  const width = target.length + 1;
  const best = new Array<Step | undefined>((source.length + 1) * width);
  const isOneForOne = source.length === 1 && target.length === 1;
  let at = 0;
  let cost = 0;
  // On a tie the earlier offer stands, which puts a new word before a replaced one: training reads only one tag a word.
  const offer = (sources: number, targets: number, price: number, tag?: string): void => {
    const to = at + sources * width + targets;
    if (cost + price < (best[to]?.cost ?? Infinity)) best[to] = { cost: cost + price, sources, targets, tag };
  };

  for (let i = 0; i <= source.length; i++) {
    const word = source[i];
    const parts = word?.includes("-") ? word.split("-") : undefined;
    for (let j = 0; j <= target.length; j++, at++) {
      const wanted = target[j];
      cost = best[at]?.cost ?? 0;
      if (word !== undefined && wanted !== undefined) {
        const tag = word === wanted ? KEEP : transformBetween(word, wanted, verbs);
        offer(
          1,
          1,
          tag || isOneForOne ? 0 : distance(word.slice(0, COMPARED_LENGTH), wanted.slice(0, COMPARED_LENGTH)),
          tag,
        );
        if (parts?.every((part, index) => part === target[j + index])) offer(1, parts.length, 0, SPLIT_HYPHEN);
        for (const { tag, joint } of wanted.length > word.length && wanted.startsWith(word) ? MERGES : []) {
          let [merged, count] = [word, 1];
          while (merged.length < wanted.length && i + count < source.length) merged += joint + source[i + count++];
          if (merged === wanted) offer(count, 1, 0, tag);
        }
      }
      if (word !== undefined) offer(1, 0, word.length, DELETE);
      if (wanted !== undefined) offer(0, 1, wanted.length);
    }
  }

  const steps: Step[] = [];
  for (let end = best.length - 1, step = best[end]; step; step = best[(end -= step.sources * width + step.targets)])
    steps.push(step);
  return steps.reverse();
}
