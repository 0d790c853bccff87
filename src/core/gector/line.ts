import { problem, type Problem } from "../problems";
import { quote } from "../text/phrases";
import type { Span } from "../text/span";

export const WORD_DELIMITER = "SEPL|||SEPR";
export const TAG_DELIMITER = "SEPL__SEPR";
export const START = "$START";
export const KEEP = "$KEEP";

/** A word with its tags. */
export interface Item {
  readonly word: string;
  /** Empty where the delimiter is missing. Training reads the first only. */
  readonly tags: readonly string[];
  readonly span: Span;
}

/** Runs of anything but what Python's `str.split()` splits at, which is not quite JavaScript's `\s`. */
// eslint-disable-next-line no-control-regex -- Python counts the four separators U+001C to U+001F as white space.
const ITEMS = /[^\t-\r\x1c- \x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]+/g;

export function isBlankLine(text: string): boolean {
  return text.search(ITEMS) < 0;
}

/** Reads a line as the training code does. A broken item is reported and kept. */
export function parseLine(text: string): { items: Item[]; problems: Problem[] } {
  const items: Item[] = [];
  const problems: Problem[] = [];
  for (const { 0: written, index: start } of text.matchAll(ITEMS)) {
    const span = { start, end: start + written.length };
    const [word = "", tagText, extra] = written.split(WORD_DELIMITER);
    const tags = tagText?.split(TAG_DELIMITER) ?? [];
    items.push({ word, tags, span });

    if (tagText === undefined) {
      const message = `${quote(word)} has no \`${WORD_DELIMITER}\` and tag, so training stops at this line.`;
      problems.push(problem("missing-delimiter", span, message));
    } else if (extra !== undefined) {
      const message = `${quote(word)} is followed by a second \`${WORD_DELIMITER}\`, and what stands after that is lost. Is a space missing?`;
      problems.push(problem("extra-delimiter", span, message));
    } else if (tags.includes("")) {
      problems.push(
        problem("empty-tag", span, `${quote(word)} has an empty tag. Write \`${KEEP}\` to leave it as it is.`),
      );
    } else if (word === "") {
      problems.push(problem("empty-word", span, `The tag ${quote(tagText)} has no word before it, so it is lost.`));
    }
  }
  return { items, problems };
}

/** Whether a file that starts like this is a tag file, rather than prose that mentions the delimiter. */
export function looksLikeTagFile(start: string): boolean {
  const { items } = parseLine(start);
  const tagged = items.filter(({ tags }) => tags[0]).length;
  return tagged > 0 && tagged * 2 >= items.length;
}
