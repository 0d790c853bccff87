import type { Token } from "../../tokens/model-input";
import type { Tokenizer } from "../../tokens/tokenizer";

/** The label of a position that is not in the loss. */
export const NO_LABEL = -100;

export interface Masking {
  readonly tokenizer: Tokenizer;
  readonly maskId: number;
  readonly fraction: number;
}

/** Of the tokens that are chosen, 80% become the mask, 10% any token of the vocabulary, and 10% stay. */
export function maskTokens(
  original: readonly Token[],
  { tokenizer, maskId, fraction }: Masking,
  random: () => number,
): { tokens: Token[]; labels: number[] } {
  const labels = original.map(() => NO_LABEL);
  const tokens = original.map((token, at) => {
    // Always three draws, so that a token's fate does not depend on that of the ones before it.
    const [chance, fate, other] = [random(), random(), random()];
    if (chance >= fraction || tokenizer.isListedSpecial(token.id)) return token;
    labels[at] = token.id;
    if (fate >= 0.9) return token;
    const id = fate < 0.8 ? maskId : Math.floor(other * tokenizer.size);
    return { id, piece: tokenizer.piece(id) ?? String(id), origin: token.origin, replaces: token.piece };
  });
  return { tokens, labels };
}

/** Ones up to the first separator. Without one, the training code's `argmax` gives the first token. */
export function poolingMask(tokens: readonly Token[], sepId: number): number[] {
  const last = Math.max(
    0,
    tokens.findIndex(({ id }) => id === sepId),
  );
  return tokens.map((_, at) => Number(at <= last));
}
