// BERT or RoBERTa with its masked-language head, for one input with any positions and any attention mask.

import { Failure } from "../../core/problems";
import { Graph, type OnnxModel } from "../onnx/graph";
import type { Checkpoint } from "../safetensors";
import type { BertConfig } from "./config";

const WORDS = "embeddings.word_embeddings.weight";

const HEADS = {
  bert: {
    dense: "cls.predictions.transform.dense",
    norm: "cls.predictions.transform.LayerNorm",
    output: "cls.predictions",
  },
  roberta: { dense: "lm_head.dense", norm: "lm_head.layer_norm", output: "lm_head" },
};

export function buildBertGraph(config: BertConfig, checkpoint: Checkpoint): OnnxModel {
  const { hidden_size: width, intermediate_size: hidden, num_attention_heads: heads, vocab_size: vocabulary } = config;
  const head = HEADS[config.isRoberta ? "roberta" : "bert"];
  const prefix = [...checkpoint.keys()].find((name) => name.endsWith(WORDS))?.slice(0, -WORDS.length);
  if (prefix === undefined || !checkpoint.has(`${head.dense}.weight`))
    throw new Failure("The checkpoint has no head that predicts words. Use one that was saved from a `…ForMaskedLM`.");
  const graph = new Graph(checkpoint);
  const op = graph.op.bind(graph);
  const stored = (...names: [string, ...string[]]): string => names.find((name) => checkpoint.has(name)) ?? names[0];

  const linear = (x: string, name: string, outputs: number, inputs: number): string =>
    op("Gemm", [x, graph.weight(`${name}.weight`, [outputs, inputs]), graph.weight(`${name}.bias`, [outputs])], {
      transB: 1,
    });

  // Checkpoints that came from TensorFlow say `gamma` and `beta`.
  const norm = (x: string, name: string): string =>
    op(
      "LayerNormalization",
      [
        x,
        graph.weight(stored(`${name}.weight`, `${name}.gamma`), [width]),
        graph.weight(stored(`${name}.bias`, `${name}.beta`), [width]),
      ],
      { axis: -1, epsilon: { float: config.layer_norm_eps } },
    );

  const embed = (input: string, table: string, rows: number): string =>
    op("Gather", [
      graph.weight(`${prefix}embeddings.${table}_embeddings.weight`, [rows, width]),
      graph.input(input, "int32", ["length"]),
    ]);

  const bias = graph.input("attention_bias", "float32", ["length", "length"]);

  /** Spelt out for the reason given in T5's graph. */
  function attend(x: string, name: string): string {
    const byHead = (part: string, perm: number[]): string =>
      op(
        "Transpose",
        [op("Reshape", [linear(x, `${name}.self.${part}`, width, width), graph.integers(0, heads, -1)])],
        { perm },
      );
    const scores = op("Mul", [
      op("MatMul", [byHead("query", [1, 0, 2]), byHead("key", [1, 2, 0])]),
      graph.scalar((width / heads) ** -0.5),
    ]);
    const values = op("MatMul", [op("Softmax", [op("Add", [scores, bias])], { axis: -1 }), byHead("value", [1, 0, 2])]);
    const attended = op("Reshape", [op("Transpose", [values], { perm: [1, 0, 2] }), graph.integers(0, width)]);
    return norm(op("Add", [x, linear(attended, `${name}.output.dense`, width, width)]), `${name}.output.LayerNorm`);
  }

  const words = op("Add", [
    embed("input_ids", "word", vocabulary),
    embed("token_type_ids", "token_type", config.type_vocab_size),
  ]);
  let state = norm(
    op("Add", [words, embed("position_ids", "position", config.max_position_embeddings)]),
    `${prefix}embeddings.LayerNorm`,
  );
  for (let index = 0; index < config.num_hidden_layers; index++) {
    const layer = `${prefix}encoder.layer.${index}`;
    state = attend(state, `${layer}.attention`);
    const wide = op(config.activation, [linear(state, `${layer}.intermediate.dense`, hidden, width)]);
    state = norm(op("Add", [state, linear(wide, `${layer}.output.dense`, width, hidden)]), `${layer}.output.LayerNorm`);
  }

  const masked = op("Gather", [state, graph.input("masks", "int32", ["masks"])]);
  const features = norm(
    op(config.isRoberta ? "Gelu" : config.activation, [linear(masked, head.dense, width, width)]),
    head.norm,
  );
  const [ownWeights, ownBias, tiedBias] = [
    `${head.output}.decoder.weight`,
    `${head.output}.decoder.bias`,
    `${head.output}.bias`,
  ];
  const output = config.tie_word_embeddings
    ? [`${prefix}${WORDS}`, stored(tiedBias, ownBias)]
    : [ownWeights, stored(ownBias, tiedBias)];
  const logits = op(
    "Gemm",
    [features, graph.weight(output[0] ?? "", [vocabulary, width]), graph.weight(output[1] ?? "", [vocabulary])],
    { transB: 1 },
  );
  return graph.finish(logits, "logits", ["masks", vocabulary]);
}
