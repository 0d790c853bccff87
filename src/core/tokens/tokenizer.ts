import type { Span } from "../text/span";

export type Side = "left" | "right";

/** A text's tokens, without those that the tokenizer puts around them. */
export interface Encoding {
  readonly ids: readonly number[];
  /** Where each token stands in the text. The tokens of one character share its span. */
  readonly spans: readonly Span[];
  /** Which of the pre-tokenizer's words each token belongs to. */
  readonly words: readonly number[];
}

export interface Tokenizer {
  readonly name: string;
  /** The special tokens that go around one sequence, such as `<s>` and `</s>`. */
  readonly frame: { readonly before: readonly number[]; readonly after: readonly number[] };
  readonly padId: number | undefined;
  readonly unknownId: number | undefined;
  readonly paddingSide: Side;
  readonly truncationSide: Side;
  /** The length of the longest token that is matched whole before the text is split. */
  readonly longestAddedToken: number;
  encode(text: string): Promise<Encoding>;
  /** The ids alone, of many texts at once. */
  encodeIds(texts: readonly string[]): Promise<number[][]>;
  /** The tokenizer's spelling of an id; undefined outside the vocabulary. */
  piece(id: number): string | undefined;
  isSpecial(id: number): boolean;
}

/** The changes that training scripts make to a published tokenizer. */
export interface TokenizerOptions {
  readonly addPrefixSpace?: boolean;
  /** Added in this order, so that new ones get the same ids as in Python. */
  readonly specialTokens?: readonly string[];
  /** One of `specialTokens`, to pad with. */
  readonly padToken?: string;
  readonly splitSpecialTokens?: boolean;
  readonly truncationSide?: Side;
}
