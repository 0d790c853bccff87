// The parts of a tokenizer's files that Labelwright reads or rewrites. The binding checks the rest.

import * as z from "zod/mini";

/** A normalizer, pre-tokenizer or post-processor. */
export interface Stage {
  type?: string;
  [option: string]: unknown;
}

const stage = z.nullish(z.looseObject({ type: z.optional(z.string()) }));

const matching = {
  single_word: z._default(z.boolean(), false),
  lstrip: z._default(z.boolean(), false),
  rstrip: z._default(z.boolean(), false),
  normalized: z._default(z.boolean(), false),
  special: z._default(z.boolean(), true),
};

const addedToken = z.object({ content: z.string(), ...matching });

export type AddedToken = z.output<typeof addedToken>;

export function specialToken(content: string): AddedToken {
  return addedToken.parse({ content });
}

/** `tokenizer.json` */
export const definitionSchema = z.looseObject({
  added_tokens: z._default(z.array(z.extend(addedToken, { id: z.number() })), []),
  normalizer: stage,
  pre_tokenizer: stage,
  post_processor: stage,
  decoder: stage,
  padding: z.nullish(z.looseObject({ direction: z.optional(z.string()), pad_token: z.optional(z.string()) })),
  truncation: z.nullish(z.looseObject({ direction: z.optional(z.string()) })),
  model: z.looseObject({ unk_token: z.nullish(z.string()), unk_id: z.nullish(z.number()) }),
});

export type Definition = z.output<typeof definitionSchema>;

const namedToken = z.union([z.pipe(z.string(), z.transform(specialToken)), addedToken]);
const tokenList = z.catch(z.optional(z.array(namedToken)), undefined);
const option = z.nullish(z.boolean());

/** `tokenizer_config.json`, `special_tokens_map.json` and the model's `config.json` */
export const configSchema = z.object({
  tokenizer_class: z.nullish(z.string()),
  model_type: z.nullish(z.string()),
  bos_token: z.nullish(namedToken),
  eos_token: z.nullish(namedToken),
  unk_token: z.nullish(namedToken),
  sep_token: z.nullish(namedToken),
  pad_token: z.nullish(namedToken),
  cls_token: z.nullish(namedToken),
  mask_token: z.nullish(namedToken),
  additional_special_tokens: tokenList,
  extra_special_tokens: tokenList,
  added_tokens_decoder: z.optional(z.record(z.string(), addedToken)),
  chat_template: z.catch(
    z.nullish(z.union([z.string(), z.array(z.object({ name: z.string(), template: z.string() }))])),
    undefined,
  ),
  model_max_length: z.catch(z.nullish(z.number()), undefined),
  extra_ids: z.nullish(z.number()),
  add_prefix_space: option,
  do_lower_case: option,
  strip_accents: option,
  tokenize_chinese_chars: option,
  split_by_punct: option,
  padding_side: z.nullish(z.enum(["left", "right"])),
  truncation_side: z.nullish(z.enum(["left", "right"])),
});

export type Config = z.output<typeof configSchema>;

/** A stage and all that it holds. */
export function stagesOf(outer: Stage | null | undefined): Stage[] {
  if (!outer) return [];
  const inner = outer.normalizers ?? outer.pretokenizers ?? outer.processors;
  return [outer, ...(Array.isArray(inner) ? (inner as Stage[]).flatMap(stagesOf) : [])];
}
