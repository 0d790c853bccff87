// T5 as one graph that scores a whole label trie: the decoder's positions are the trie's nodes, not a sequence.

import { Failure } from "../../core/problems";
import type { Precision } from "../../protocol/inference";
import { Graph, type OnnxModel } from "../onnx/graph";
import { attention, branchLogits, linearLayers } from "../onnx/layers";
import type { Checkpoint } from "../safetensors";
import type { T5Config } from "./config";

/** safetensors keeps one name of a tied tensor, and which one depends on what saved it. */
const EMBEDDING_NAMES = [
  "shared.weight",
  "encoder.embed_tokens.weight",
  "decoder.embed_tokens.weight",
  "lm_head.weight",
];

export function buildT5Graph(config: T5Config, checkpoint: Checkpoint, precision: Precision): OnnxModel {
  const { d_model: width, d_ff: hidden, d_kv: size, num_heads: heads } = config;
  const inner = heads * size;
  const graph = new Graph(checkpoint);
  const op = graph.op.bind(graph);

  const embeddingName = EMBEDDING_NAMES.find((name) => checkpoint.has(name));
  if (!embeddingName) throw new Failure("The checkpoint has no tensor shared.weight. Is it a whole T5 model?");
  const table = (name: string): string => graph.weight(name, [config.vocab_size, width]);

  const project = linearLayers(graph);
  // The decoder has too few positions to gain from int8. In fp16, a feed-forward layer's output overflows.
  const staysExact = (name: string): boolean =>
    precision === "int8" ? name.startsWith("decoder") : name.endsWith(".wo");
  const linear = (x: string, name: string, outputs: number, inputs: number): string =>
    project(x, graph.weight(`${name}.weight`, [outputs, inputs]), staysExact(name) ? "fp32" : precision);

  const norm = (x: string, name: string): string =>
    op("SimplifiedLayerNormalization", [x, graph.weight(`${name}.weight`, [width])], {
      axis: -1,
      epsilon: { float: config.layer_norm_epsilon },
    });

  function attend(x: string, layer: string, bias: string): string {
    const normed = norm(x, `${layer}.layer_norm`);
    const part = (letter: string): string => linear(normed, `${layer}.SelfAttention.${letter}`, inner, width);
    const attended = attention(graph, { queries: part("q"), keys: part("k"), values: part("v"), bias, heads, size });
    return op("Add", [x, linear(attended, `${layer}.SelfAttention.o`, width, inner)]);
  }

  /**
   * A trie has far fewer nodes than the input has tokens. So the input is not projected to keys and values: the keys'
   * weights are applied to the queries, and the values' to what was attended to, which is the same sum.
   */
  function attendToInput(
    x: string,
    layer: string,
    input: Readonly<Record<"states" | "columns" | "bias", string>>,
  ): string {
    const name = `${layer}.EncDecAttention`;
    const reshape = (value: string, ...shape: number[]): string => op("Reshape", [value, graph.integers(...shape)]);
    const byHead = (letter: string): string =>
      reshape(graph.weight(`${name}.${letter}.weight`, [inner, width]), heads, size, width);
    const forEachHead = (value: string, from: number, weights: string): string => {
      const apart = op("Transpose", [reshape(value, -1, heads, from)], { perm: [1, 0, 2] });
      return op("Transpose", [op("MatMul", [apart, weights])], { perm: [1, 0, 2] });
    };
    const rows = op("Shape", [x], { end: 1 });
    const byRow = (value: string, columns: number): string =>
      op("Reshape", [value, op("Concat", [rows, graph.integers(-1, columns)], { axis: 0 })]);

    const queries = forEachHead(linear(norm(x, `${layer}.layer_norm`), `${name}.q`, inner, width), size, byHead("k"));
    const scores = op("Add", [op("MatMul", [byRow(queries, width), input.columns]), input.bias]);
    const mixed = op("MatMul", [op("Softmax", [scores], { axis: -1 }), input.states]);
    const values = forEachHead(mixed, width, op("Transpose", [byHead("v")], { perm: [0, 2, 1] }));
    return op("Add", [x, linear(byRow(values, inner), `${name}.o`, width, inner)]);
  }

  function feedForward(x: string, layer: string): string {
    const normed = norm(x, `${layer}.layer_norm`);
    const widen = (part: string): string => linear(normed, `${layer}.DenseReluDense.${part}`, hidden, width);
    const active = op(config.activation, [widen(config.gated ? "wi_0" : "wi")]);
    const wide = config.gated ? op("Mul", [active, widen("wi_1")]) : active;
    return op("Add", [x, linear(wide, `${layer}.DenseReluDense.wo`, width, hidden)]);
  }

  /** Every layer of a stack uses the first layer's position bias. */
  function selfBias(stack: string, buckets: string, mask: string): string {
    const name = `${stack}.block.0.layer.0.SelfAttention.relative_attention_bias.weight`;
    const byHead = op("Transpose", [graph.weight(name, [config.relative_attention_num_buckets, heads])]);
    return op("Add", [op("Transpose", [op("Gather", [byHead, buckets], { axis: 1 })], { perm: [1, 0, 2, 3] }), mask]);
  }

  const inputIds = graph.input("input_ids", "int32", ["rows", "length"]);
  const inputBuckets = graph.input("input_buckets", "int32", [1, "length", "length"]);
  const inputMask = graph.input("input_mask", "float32", ["rows", 1, 1, "length"]);
  const nodeIds = graph.input("node_ids", "int32", ["rows", "nodes"]);
  const nodeBuckets = graph.input("node_buckets", "int32", ["tries", "nodes", "nodes"]);
  const nodeMask = graph.input("node_mask", "float32", ["tries", 1, "nodes", "nodes"]);

  const encoderBias = selfBias("encoder", inputBuckets, inputMask);
  let memory = op("Gather", [table(embeddingName), inputIds]);
  for (let block = 0; block < config.num_layers; block++) {
    const layer = `encoder.block.${block}.layer`;
    memory = feedForward(attend(memory, `${layer}.0`, encoderBias), `${layer}.1`);
  }
  memory = norm(memory, "encoder.final_layer_norm");
  const input = {
    states: memory,
    columns: op("Transpose", [memory], { perm: [0, 2, 1] }),
    bias: op("Squeeze", [inputMask, graph.integers(1)]),
  };

  const decoderBias = selfBias("decoder", nodeBuckets, nodeMask);
  let state = op("Gather", [table(embeddingName), nodeIds]);
  for (let block = 0; block < (config.num_decoder_layers ?? config.num_layers); block++) {
    const layer = `decoder.block.${block}.layer`;
    state = feedForward(attendToInput(attend(state, `${layer}.0`, decoderBias), `${layer}.1`, input), `${layer}.2`);
  }
  state = norm(state, "decoder.final_layer_norm");
  if (config.scalesOutput) state = op("Mul", [state, graph.scalar(width ** -0.5)]);

  return branchLogits(graph, state, table(checkpoint.has("lm_head.weight") ? "lm_head.weight" : embeddingName), width);
}
