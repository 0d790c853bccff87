import { previewOf } from "../core/tokens/preview";
import type { Preview } from "../protocol/server";
import type { CurrentRecord } from "./document";

export function preview({ title, row, tokenizer, input }: CurrentRecord): Preview {
  return {
    title,
    row,
    tokenizer,
    sequences: input.sequences.map(previewOf),
    figures: input.figures,
    problems: input.problems.map(({ severity, message }) => ({ severity, message })),
  };
}
