// BERT or RoBERTa with its masked-language head, for one input with any positions and any attention mask.

import { Failure } from "../../core/problems";
import type { OnnxModel } from "../onnx/graph";
import type { Checkpoint } from "../safetensors";
import type { BertConfig } from "./config";
import { buildBertBody } from "./layers";

const HEADS = {
  bert: {
    dense: "cls.predictions.transform.dense",
    norm: "cls.predictions.transform.LayerNorm",
    output: "cls.predictions",
  },
  roberta: { dense: "lm_head.dense", norm: "lm_head.layer_norm", output: "lm_head" },
};

export function buildMaskGraph(config: BertConfig, checkpoint: Checkpoint): OnnxModel {
  const { hidden_size: width, vocab_size: vocabulary } = config;
  const isRoberta = config.family === "roberta";
  const head = HEADS[isRoberta ? "roberta" : "bert"];
  if (!checkpoint.has(`${head.dense}.weight`))
    throw new Failure("The checkpoint has no head that predicts words. Use one that was saved from a `…ForMaskedLM`.");
  const { graph, state, words, linear, norm, stored } = buildBertBody(config, checkpoint, "fp32");
  const op = graph.op.bind(graph);

  const positions = op("Reshape", [state, graph.integers(-1, width)]);
  const masked = op("Gather", [positions, graph.input("masks", "int32", ["masks"])]);
  const features = norm(
    op(isRoberta ? "Gelu" : config.activation, [linear(masked, head.dense, width, width)]),
    head.norm,
  );
  const [ownWeights, ownBias, tiedBias] = [
    `${head.output}.decoder.weight`,
    `${head.output}.decoder.bias`,
    `${head.output}.bias`,
  ];
  const output = config.tie_word_embeddings
    ? [words, stored(tiedBias, ownBias)]
    : [ownWeights, stored(ownBias, tiedBias)];
  const logits = op(
    "Gemm",
    [features, graph.weight(output[0] ?? "", [vocabulary, width]), graph.weight(output[1] ?? "", [vocabulary])],
    { transB: 1 },
  );
  return graph.finish(logits, "logits", ["masks", vocabulary]);
}
