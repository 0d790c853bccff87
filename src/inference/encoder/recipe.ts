// How a sentence-transformers model says that it is to be used.

import * as z from "zod/mini";
import type { ModelFiles } from "../../platform/hub/model-files";
import { readJsonFile } from "../../platform/json-file";

const [POOLING, LENGTH, PROMPTS] = [
  "1_Pooling/config.json",
  "sentence_bert_config.json",
  "config_sentence_transformers.json",
];

export interface EncoderRecipe {
  /** Which of the tokens' states make the text's. */
  readonly pooling: "mean" | "first" | "last";
  readonly maxLength?: number;
  /** Goes before every text. */
  readonly prefix: string;
}

const flag = z.nullish(z.boolean());
const poolingSchema = z.object({
  pooling_mode: z.optional(z.unknown()),
  pooling_mode_cls_token: flag,
  pooling_mode_lasttoken: flag,
});
const lengthSchema = z.object({ max_seq_length: z.nullish(z.int().check(z.positive())) });
const promptsSchema = z.object({
  prompts: z.nullish(z.record(z.string(), z.string())),
  default_prompt_name: z.nullish(z.string()),
});

export async function readRecipe(files: ModelFiles): Promise<EncoderRecipe> {
  const found = await files.fetch([POOLING, LENGTH, PROMPTS]);
  async function read<Schema extends z.ZodMiniType>(
    name: string,
    schema: Schema,
  ): Promise<z.output<Schema> | undefined> {
    const path = found.get(name);
    return path === undefined ? undefined : readJsonFile(path, schema);
  }
  const [pooling, length, prompts] = [
    await read(POOLING, poolingSchema),
    await read(LENGTH, lengthSchema),
    await read(PROMPTS, promptsSchema),
  ];
  const isFirst = pooling?.pooling_mode_cls_token || pooling?.pooling_mode === "cls";
  const isLast = pooling?.pooling_mode_lasttoken || pooling?.pooling_mode === "lasttoken";
  // The E5 models were trained with this prefix, and only their model cards say so.
  const usualPrefix = /\be5-(small|base|large)/i.test(files.name) ? "query: " : "";
  return {
    pooling: isFirst ? "first" : isLast ? "last" : "mean",
    maxLength: length?.max_seq_length ?? undefined,
    prefix: prompts?.prompts?.[prompts.default_prompt_name ?? ""] ?? usualPrefix,
  };
}
