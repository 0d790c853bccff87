import * as z from "zod/mini";
import { Failure } from "../../core/problems";
import type { ModelFiles } from "../../platform/hub/model-files";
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
  layer_norm_eps: z._default(z.number(), 1e-12),
  hidden_act: z._default(z.enum(["gelu", "gelu_new", "gelu_pytorch_tanh", "relu"]), "gelu"),
  position_embedding_type: z.optional(z.literal("absolute")),
  pad_token_id: z.nullish(z.int()),
  tie_word_embeddings: z._default(z.boolean(), true),
});

export interface BertConfig extends z.output<typeof schema> {
  readonly isRoberta: boolean;
  readonly activation: "Relu" | "Gelu" | "FastGelu";
  /** The row of the position table that stands for position 0. RoBERTa's count from after its padding id. */
  readonly firstPosition: number;
}

export async function readBertConfig(files: ModelFiles): Promise<BertConfig> {
  const path = (await files.fetch(["config.json"])).get("config.json");
  if (!path) throw files.lacks("config.json");
  const { model_type: type = "unknown" } = await readJsonFile(path, z.object({ model_type: z.optional(z.string()) }));
  const isRoberta = ROBERTA_TYPES.includes(type);
  if (type !== "bert" && !isRoberta)
    throw new Failure(
      `${files.name} is a model of type ${type}. Filling masks needs a BERT or a RoBERTa: name one with \`model\`.`,
    );
  const config = await readJsonFile(path, schema);
  return {
    ...config,
    isRoberta,
    activation: config.hidden_act === "relu" ? "Relu" : config.hidden_act === "gelu" ? "Gelu" : "FastGelu",
    firstPosition: isRoberta ? (config.pad_token_id ?? 1) + 1 : 0,
  };
}
