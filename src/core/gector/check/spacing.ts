import { problem, type Problem } from "../../problems";
import { codePointName, quote } from "../../text/phrases";
import { textOf, type Span } from "../../text/span";
import type { Item } from "../line";

export interface Gap {
  readonly span: Span;
  /** What should stand there. */
  readonly mended: "" | " ";
}

/** A space other than a blank or a tab, next to something that is no whole item: it is inside a word or a tag. */
function splitsAnItem(gap: string, before: Item | undefined, after: Item | undefined): boolean {
  return (
    before !== undefined &&
    after !== undefined &&
    !/[ \t]/.test(gap) &&
    (before.tags.length === 0 || after.tags.length === 0)
  );
}

function gapsOf(text: string, items: readonly Item[]): (Gap & { readonly inner: boolean })[] {
  const gaps = [];
  for (let index = 0; index <= items.length; index++) {
    const [before, after] = [items[index - 1], items[index]];
    const span = { start: before?.span.end ?? 0, end: after?.span.start ?? text.length };
    const mended = before && after ? (" " as const) : ("" as const);
    const gap = textOf(text, span);
    if (gap !== mended) gaps.push({ span, mended, inner: splitsAnItem(gap, before, after) });
  }
  return gaps;
}

/** The gaps that formatting mends. */
export function untidyGaps(text: string, items: readonly Item[]): Gap[] {
  return gapsOf(text, items).filter(({ inner }) => !inner);
}

export function spacingProblems(text: string, items: readonly Item[]): Problem[] {
  return gapsOf(text, items).map(({ span, mended, inner }) => {
    const gap = textOf(text, span);
    if (inner) {
      const message = `The space ${codePointName(gap)} stands inside a word or tag. Grammarly's reader keeps it there; gotutiyan's ends the word, and stops.`;
      return problem("space-in-word", span, message);
    }
    const what = !mended
      ? `A space at the ${span.start === 0 ? "start" : "end"} of a line`
      : /^ +$/.test(gap)
        ? "A doubled space"
        : `${quote(gap)} in place of one plain space`;
    return problem("spacing", span, `${what} makes Grammarly's reader drop or misread this line's tags.`);
  });
}
