// What a budget does to the parts of a template that were meant to stay.

import { problem, type Problem } from "../problems";
import { count, number, quote } from "../text/phrases";
import { textOf, type Span } from "../text/span";
import type { Length, Part, Sequence, Token } from "../tokens/model-input";
import type { Tokenizer } from "../tokens/tokenizer";

/** T5's masks. */
const SENTINEL = /<extra_id_\d+>/;

export function needs({ name, needed, budget }: Length): string {
  return `The ${name} needs ${count(needed, "token")} of ${number(budget)}`;
}

/** The template's own masks, end tokens and words that were cut off. */
export function lossWarnings(tokenizer: Tokenizer, sequence: Sequence): Problem[] {
  const lost = sequence.dropped.filter(({ part, text }) => part.kind === "template" && /\S/.test(text));
  if (lost.length === 0) return [];
  const { mask_token: mask, eos_token: eos, sep_token: sep } = tokenizer.roles;
  const cause = sequence.needed > sequence.budget ? needs(sequence) : `The ${sequence.name} is ${lost[0]?.reason}`;
  const problems: Problem[] = [];

  const lostMask = lost.findLast(({ text }) => (mask && text.includes(mask.text)) || SENTINEL.test(text));
  if (lostMask) {
    const isLeft = sequence.tokens.some(({ id, piece }) => id === mask?.id || SENTINEL.test(piece));
    const effect = isLeft ? "so a mask is cut off" : "so the mask is cut off, and none is left to predict";
    problems.push(problem("mask-cut", lostMask.part.source, `${cause}, ${effect}.`));
  }
  const endOf = (text: string): string | undefined => [eos, sep].find((role) => role && text.includes(role.text))?.text;
  const lostEnd = lost.findLast(({ text }) => endOf(text));
  const last = sequence.tokens.findLast(({ origin }) => origin.kind !== "padding");
  if (lostEnd && last?.piece !== endOf(lostEnd.text)) {
    const effect = `so ${quote(endOf(lostEnd.text) ?? "")}, which was added before the cut, is lost and nothing ends the text`;
    problems.push(problem("end-token-cut", lostEnd.part.source, `${cause}, ${effect}.`));
  }

  const words = lost.filter(({ text, tokens }) =>
    tokens.length > 0 ? tokens.some(({ isSpecial }) => !isSpecial) : text,
  );
  const outermost = words[0]?.side === "left" ? words[0] : words.at(-1);
  if (outermost) {
    const { text, source } = stretchAround(sequence, outermost.part);
    const effect = `so the model does not see all of the template's own ${quote(text || outermost.text.trim())}`;
    problems.push(problem("cue-cut", source, `${cause}, ${effect}.`));
  }
  return problems;
}

/** All the written text between two fields: the same place for every row, however much of it each one loses. */
function stretchAround({ parts, text }: Sequence, part: Part): { text: string; source: Span } {
  const index = parts.indexOf(part);
  const isOutside = ({ kind, source }: Part): boolean => kind !== "template" || source.end === source.start;
  const first = parts.findLastIndex((other, at) => at < index && isOutside(other)) + 1;
  const end = parts.findIndex((other, at) => at > index && isOutside(other));
  const words = parts.slice(first, end < 0 ? undefined : end).filter(({ span }) => /\S/.test(textOf(text, span)));
  const [from, to] = [words[0], words.at(-1)];
  if (index < 0 || !from || !to) return { text: "", source: part.source };
  return {
    text: text.slice(from.span.start, to.span.end).trim(),
    source: { start: from.source.start, end: to.source.end },
  };
}

/** Points at the field that takes most of the room, if one does, and otherwise at `body`. */
export function fixedPartsTooLong(
  fixed: readonly Token[],
  needed: number,
  budget: number,
  body: Span,
  advice: string,
): Problem {
  const costs = new Map<number, { part: Part; tokens: number }>();
  for (const { origin } of fixed) {
    if (origin.kind !== "text") continue;
    const { part } = origin;
    costs.set(part.source.start, { part, tokens: (costs.get(part.source.start)?.tokens ?? 0) + 1 });
  }
  const [largest] = [...costs.values()].sort((a, b) => b.tokens - a.tokens);
  const span = largest && largest.tokens * 2 > needed ? largest.part.source : body;
  return problem("cannot-fit", span, `The fixed parts need ${count(needed, "token")} of ${number(budget)}${advice}`);
}
