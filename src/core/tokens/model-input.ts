// The one shape that every recipe makes and every view reads.

import { Refusal, type Problem } from "../problems";
import type { Span } from "../text/span";
import type { Side } from "./tokenizer";

/** A stretch of a sequence's text that the user can point at in their file. */
export interface Part {
  readonly kind: "word" | "template" | "field";
  /** The field's name, or else the kind. */
  readonly name: string;
  /** In the sequence's text. */
  readonly span: Span;
  /** In the template, or in the line of a tag file. */
  readonly source: Span;
}

export type Origin =
  /** A token that straddles parts, as `Ġword` does after a template's space, belongs to the last of them. */
  | { readonly kind: "text"; readonly part: Part; readonly span: Span }
  | { readonly kind: "special" }
  | { readonly kind: "padding" };

export interface Token {
  readonly id: number;
  readonly piece: string;
  readonly origin: Origin;
}

/** What one part lost to the budget. */
export interface Dropped {
  readonly part: Part;
  readonly text: string;
  /** The end of the part at which the text stood. */
  readonly side: Side;
  /** The index of the token before which it stood. */
  readonly before: number;
  /** The tokens that were cut; none where the text was cut before it was tokenized. */
  readonly tokens: readonly Token[];
  /** The position that the first of `tokens` would have had. */
  readonly position: number;
  readonly reason: string;
}

export type Track = readonly (string | number)[];

export interface Sequence {
  readonly name: string;
  /** What the training code calls the ids. */
  readonly idsKey: string;
  /** What defines it in the user's file. */
  readonly source: Span;
  readonly budget: number;
  /** How many tokens it would take if nothing were cut. */
  readonly needed: number;
  /** The text that was tokenized. */
  readonly text: string;
  readonly parts: readonly Part[];
  /** Exactly what the model gets, padding included. */
  readonly tokens: readonly Token[];
  /** Rows of one value for each token, under the training code's names. */
  readonly tracks: Readonly<Record<string, Track>>;
  readonly dropped: readonly Dropped[];
  /** How to read the tracks, in a sentence. */
  readonly rule?: string;
}

export interface Cell {
  readonly text: string;
  /** The model never gets it. */
  readonly isLost?: boolean;
  readonly isFaint?: boolean;
}

export interface Column {
  readonly source: Span;
  readonly isChanged: boolean;
  /** What it has in each of the figure's rows. */
  readonly cells: readonly (readonly Cell[])[];
}

/** A result that is not a row of tokens. */
export type Figure = { readonly name: string } & (
  | { readonly shape: "list"; readonly values: readonly string[] }
  | { readonly shape: "columns"; readonly rows: readonly string[]; readonly columns: readonly Column[] }
);

export interface ModelInput {
  /** None where the record cannot be processed; an error in `problems` then says why. */
  readonly sequences: readonly Sequence[];
  readonly figures: readonly Figure[];
  readonly problems: readonly Problem[];
}

export function refused(...problems: Problem[]): ModelInput {
  return { sequences: [], figures: [], problems };
}

/** The edge of a record: a refusal raised while it is made becomes its result. */
export async function orRefused(make: () => Promise<ModelInput>): Promise<ModelInput> {
  try {
    return await make();
  } catch (error) {
    if (error instanceof Refusal) return refused(error.problem);
    throw error;
  }
}

/** Why a record has no sequences, or undefined where it has some. */
export function refusalOf(input: ModelInput): Problem | undefined {
  return input.sequences.length > 0 ? undefined : input.problems.find(({ severity }) => severity === "error");
}
