import * as z from "zod/mini";
import { readJsonFile } from "../../platform/json-file";

const size = z.int().check(z.positive());
const ROBERTA_TYPES = ["roberta", "xlm-roberta", "camembert"];

const schema = z.object({
  hidden_size: size,
  intermediate_size: size,
  num_attention_heads: size,
  num_hidden_layers: size,
  vocab_size: size,
  max_position_embeddings: size,
  type_vocab_size: z._default(size, 2),
  relative_attention_num_buckets: z._default(size, 32),
  layer_norm_eps: z._default(z.number(), 1e-12),
  hidden_act: z._default(z.enum(["gelu", "gelu_new", "gelu_pytorch_tanh", "relu"]), "gelu"),
  position_embedding_type: z.optional(z.literal("absolute")),
  pad_token_id: z.nullish(z.int()),
  tie_word_embeddings: z._default(z.boolean(), true),
});

export interface BertConfig extends z.output<typeof schema> {
  readonly family: "bert" | "roberta" | "mpnet";
  readonly activation: "Relu" | "Gelu" | "FastGelu";
  /** The row of the position table that stands for position 0. Only BERT's do not count from after the padding id. */
  readonly firstPosition: number;
}

export function bertFamilyOf(modelType: string): BertConfig["family"] | undefined {
  return modelType === "bert" || modelType === "mpnet"
    ? modelType
    : ROBERTA_TYPES.includes(modelType)
      ? "roberta"
      : undefined;
}

export async function readBertConfig(path: string, family: BertConfig["family"]): Promise<BertConfig> {
  const config = await readJsonFile(path, schema);
  return {
    ...config,
    family,
    activation: config.hidden_act === "relu" ? "Relu" : config.hidden_act === "gelu" ? "Gelu" : "FastGelu",
    firstPosition: family === "bert" ? 0 : (config.pad_token_id ?? 1) + 1,
  };
}
