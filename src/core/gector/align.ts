// The recipe for tag files: a word's first subword carries its first tag, and its other subwords get `<PAD>`.

import { problem, type Problem } from "../problems";
import { quote } from "../text/phrases";
import { refused, type ModelInput, type Part, type Sequence, type Token } from "../tokens/model-input";
import { attentionMask, fitToBudget } from "../tokens/sequence";
import { START } from "./line";
import { isUnreadable, type EncodedLine, type WordEncoder } from "./subwords";
import { KEEP } from "./tags";
import type { Vocabulary } from "./vocabulary";

export const PAD = "<PAD>";
export const DETECTION_NAMES = { correct: "$CORRECT", incorrect: "$INCORRECT", pad: PAD };
const DETECTION_IDS = { correct: 0, incorrect: 1, pad: 2 };
const RULE = `Within max_length. The first subword carries the tag, and any others get ${PAD}.`;

/** Spans count from the start of the line. With a vocabulary, labels are ids. */
export function alignLine(line: EncodedLine, encoder: WordEncoder, vocabulary?: Vocabulary): ModelInput {
  if (isUnreadable(line))
    return refused(...line.problems.filter(({ code }) => code === "missing-delimiter").slice(0, 100));
  return {
    sequences: [sequenceOf(line, encoder, vocabulary)],
    figures: [],
    problems: line.problems.concat(lostTags(line, encoder)),
  };
}

function sequenceOf(
  { items, subwords }: EncodedLine,
  { tokenizer, maxLength, padId }: WordEncoder,
  vocabulary: Vocabulary | undefined,
): Sequence {
  const parts: Part[] = [];
  const uncut: Token[] = [];
  let text = "";
  items.forEach(({ word, span: source }, index) => {
    if (index > 0) text += " ";
    const span = { start: text.length, end: text.length + word.length };
    const part: Part = { kind: "word", name: "word", span, source };
    text += word;
    parts.push(part);
    const origin = { kind: "text", part, span } as const;
    for (const id of subwords?.[index] ?? []) uncut.push({ id, piece: tokenizer.piece(id) ?? "", origin });
  });
  const fitted = fitToBudget(tokenizer, text, uncut, { budget: maxLength, budgetName: "max_length", padId });

  const detection = vocabulary ? DETECTION_IDS : DETECTION_NAMES;
  const labels = new Array<string | number>(maxLength).fill(vocabulary?.padId ?? PAD);
  const detectionLabels = new Array<string | number>(maxLength).fill(detection.pad);
  const wordMasks = new Array<number>(maxLength).fill(0);
  let word = -1;
  fitted.tokens.forEach(({ origin }, position) => {
    if (origin.kind !== "text" || origin.part === parts[word]) return;
    word = parts.indexOf(origin.part, word + 1);
    const tag = items[word]?.tags[0] ?? "";
    labels[position] = vocabulary ? (vocabulary.ids.get(tag) ?? vocabulary.unknownId) : tag;
    detectionLabels[position] = tag === KEEP ? detection.correct : detection.incorrect;
    wordMasks[position] = 1;
  });
  return {
    name: "input",
    idsKey: "input_ids",
    source: { start: 0, end: items.at(-1)?.span.end ?? 0 },
    rule: RULE,
    text,
    parts,
    ...fitted,
    tracks: { attention_mask: attentionMask(fitted.tokens), labels, d_labels: detectionLabels, word_masks: wordMasks },
  };
}

/** The edits that no subword carries. */
export function lostTags({ items, subwords = [] }: EncodedLine, encoder: WordEncoder): Problem[] {
  const problems: Problem[] = [];
  const firstNumber = items[0]?.word === START ? 0 : 1;
  encoder.lengthsNeeded(subwords).forEach((needed, index) => {
    const item = items[index];
    if (needed <= encoder.maxLength || !item?.word || !item.tags[0] || item.tags[0] === KEEP) return;
    const subject = `Word ${index + firstNumber} ${quote(item.word)}`;
    const loss = `so its tag ${quote(item.tags[0])} is never trained on`;
    problems.push(
      needed === Infinity
        ? problem(
            "word-without-subwords",
            item.span,
            `${subject} has no subword in ${encoder.tokenizer.name}, ${loss}.`,
          )
        : problem(
            "tag-past-max-length",
            item.span,
            `${subject} lies past max_length ${encoder.maxLength}, ${loss}. It needs ${needed}.`,
          ),
    );
  });
  return problems;
}
