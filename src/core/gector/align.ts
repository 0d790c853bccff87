import { Failure, problem, type Problem } from "../problems";
import { quote } from "../text/phrases";
import { refused, type ModelInput, type Part, type Sequence, type Token } from "../tokens/model-input";
import { attentionMask, budgetFault, fitToBudget } from "../tokens/sequence";
import type { Tokenizer, TokenizerOptions } from "../tokens/tokenizer";
import { KEEP, parseLine, START, type Item } from "./line";
import type { Vocabulary } from "./vocabulary";

const PAD = "<PAD>";
const DETECTION_NAMES = { correct: "$CORRECT", incorrect: "$INCORRECT", pad: PAD };
const DETECTION_IDS = { correct: 0, incorrect: 1, pad: 2 };
const RULE = `Within max_length. The first subword carries the tag, and any others get ${PAD}.`;
const MOST_REMEMBERED_WORDS = 200_000;

export function alignmentTokenizerOptions(startToken: boolean): TokenizerOptions {
  return { addPrefixSpace: true, specialTokens: startToken ? [START] : [] };
}

/** The recipe for tag files: a word's first subword carries its first tag, and its other subwords get `<PAD>`. */
export class Aligner {
  /** Words are encoded one by one, as `is_split_into_words` does, so each needs encoding only once. */
  private subwords = new Map<string, readonly number[]>();
  private readonly padId: number;

  constructor(
    readonly tokenizer: Tokenizer,
    readonly maxLength: number,
    readonly vocabulary?: Vocabulary,
  ) {
    const fault = budgetFault(tokenizer, "max_length", maxLength);
    if (fault) throw new Failure(fault);
    if (tokenizer.padId === undefined) {
      throw new Failure(`${tokenizer.name} has no padding token, which GECToR needs. Choose an encoder's tokenizer.`);
    }
    this.padId = tokenizer.padId;
  }

  /** One result for each line. Spans count from the start of that line. */
  async align(lines: readonly string[]): Promise<ModelInput[]> {
    const parsed = lines.map(parseLine);
    const subwords = await this.encodeWords(parsed.flatMap(({ items }) => items));
    return parsed.map(({ items, problems }) => {
      if (items.some(({ tags }) => tags.length === 0)) {
        return refused(...problems.filter(({ code }) => code === "missing-delimiter").slice(0, 100));
      }
      const sequence = this.sequenceOf(items, subwords);
      return {
        sequences: [sequence],
        figures: [],
        problems: problems.concat(this.lostTags(items, sequence, subwords)),
      };
    });
  }

  private async encodeWords(items: readonly Item[]): Promise<ReadonlyMap<string, readonly number[]>> {
    if (this.subwords.size > MOST_REMEMBERED_WORDS) this.subwords = new Map();
    const known = this.subwords;
    const fresh = [...new Set(items.map(({ word }) => word).filter((word) => !known.has(word)))];
    const encoded = await this.tokenizer.encodeIds(fresh);
    fresh.forEach((word, index) => known.set(word, encoded[index] ?? []));
    return known;
  }

  private sequenceOf(items: readonly Item[], subwords: ReadonlyMap<string, readonly number[]>): Sequence {
    const { tokenizer, vocabulary } = this;
    const parts: Part[] = [];
    const tagOf = new Map<Part, string>();
    const uncut: Token[] = [];
    let text = "";
    for (const { word, tags, span: source } of items) {
      if (parts.length > 0) text += " ";
      const span = { start: text.length, end: text.length + word.length };
      const part: Part = { kind: "word", name: "word", span, source };
      text += word;
      parts.push(part);
      tagOf.set(part, tags[0] ?? "");
      const origin = { kind: "text", part, span } as const;
      for (const id of subwords.get(word) ?? []) uncut.push({ id, piece: tokenizer.piece(id) ?? "", origin });
    }
    const fitted = fitToBudget(tokenizer, text, uncut, {
      budget: this.maxLength,
      budgetName: "max_length",
      padId: this.padId,
    });

    const detection = vocabulary ? DETECTION_IDS : DETECTION_NAMES;
    const labels = new Array<string | number>(this.maxLength).fill(vocabulary?.padId ?? PAD);
    const detectionLabels = new Array<string | number>(this.maxLength).fill(detection.pad);
    const wordMasks = new Array<number>(this.maxLength).fill(0);
    fitted.tokens.forEach(({ origin }, position) => {
      if (origin.kind !== "text" || origin === fitted.tokens[position - 1]?.origin) return;
      const tag = tagOf.get(origin.part) ?? "";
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
      tracks: {
        attention_mask: attentionMask(fitted.tokens),
        labels,
        d_labels: detectionLabels,
        word_masks: wordMasks,
      },
    };
  }

  private lostTags(
    items: readonly Item[],
    sequence: Sequence,
    subwords: ReadonlyMap<string, readonly number[]>,
  ): Problem[] {
    const problems: Problem[] = [];
    const cutOf = new Map(sequence.dropped.map((dropped) => [dropped.part.source, dropped]));
    const firstNumber = items[0]?.word === START ? 0 : 1;
    items.forEach(({ word, tags: [tag], span }, index) => {
      if (!word || !tag || tag === KEEP) return;
      const length = subwords.get(word)?.length ?? 0;
      const cut = cutOf.get(span);
      if (length > 0 && cut?.tokens.length !== length) return;
      const subject = `Word ${index + firstNumber} ${quote(word)}`;
      const loss = `so its tag ${quote(tag)} is never trained on.`;
      problems.push(
        cut
          ? problem(
              "tag-past-max-length",
              span,
              `${subject} starts at position ${cut.position}, ${cut.reason}, ${loss}`,
            )
          : problem("word-without-subwords", span, `${subject} has no subword in ${this.tokenizer.name}, ${loss}`),
      );
    });
    return problems;
  }
}
