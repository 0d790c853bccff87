// T5 as one graph that scores a whole label trie: the decoder's positions are the trie's nodes, not a sequence.

import { Failure } from "../../core/problems";
import { Graph, type OnnxModel } from "../onnx/graph";
import type { Checkpoint } from "../safetensors";
import type { T5Config } from "./config";

/** safetensors keeps one name of a tied tensor, and which one depends on what saved it. */
const EMBEDDING_NAMES = [
  "shared.weight",
  "encoder.embed_tokens.weight",
  "decoder.embed_tokens.weight",
  "lm_head.weight",
];

export function buildT5Graph(config: T5Config, checkpoint: Checkpoint): OnnxModel {
  const { d_model: width, d_ff: hidden, num_heads: heads } = config;
  const inner = heads * config.d_kv;
  const graph = new Graph(checkpoint);
  const op = graph.op.bind(graph);

  const embeddingName = EMBEDDING_NAMES.find((name) => checkpoint.has(name));
  if (!embeddingName) throw new Failure("The checkpoint has no tensor shared.weight. Is it a whole T5 model?");
  const table = (name: string): string => graph.weight(name, [config.vocab_size, width]);

  // The runtime folds the transposition when it loads the model.
  const linear = (x: string, name: string, outputs: number, inputs: number): string =>
    op("MatMul", [x, op("Transpose", [graph.weight(`${name}.weight`, [outputs, inputs])])]);

  const norm = (x: string, name: string): string =>
    op("SimplifiedLayerNormalization", [x, graph.weight(`${name}.weight`, [width])], {
      axis: -1,
      epsilon: { float: config.layer_norm_epsilon },
    });

  /**
   * Spelt out, because the fused MultiHeadAttention gives wrong results from 32 positions on with the WebGPU provider
   * of ONNX Runtime 1.30 on SwiftShader, and is no faster on the CPU.
   */
  function attend(x: string, layer: string, bias: string, memory?: string): string {
    const name = `${layer}.${memory ? "EncDecAttention" : "SelfAttention"}`;
    const normed = norm(x, `${layer}.layer_norm`);
    const byHead = (from: string, part: string, perm: number[]): string => {
      const projected = linear(from, `${name}.${part}`, inner, width);
      return op("Transpose", [op("Reshape", [projected, graph.integers(0, 0, heads, config.d_kv)])], { perm });
    };
    const scores = op("MatMul", [byHead(normed, "q", [0, 2, 1, 3]), byHead(memory ?? normed, "k", [0, 2, 3, 1])]);
    const weights = op("Softmax", [op("Add", [scores, bias])], { axis: -1 });
    const values = op("MatMul", [weights, byHead(memory ?? normed, "v", [0, 2, 1, 3])]);
    const attended = op("Reshape", [op("Transpose", [values], { perm: [0, 2, 1, 3] }), graph.integers(0, 0, inner)]);
    return op("Add", [x, linear(attended, `${name}.o`, width, inner)]);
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
    return op("Add", [op("Unsqueeze", [op("Gather", [byHead, buckets], { axis: 1 }), graph.integers(0)]), mask]);
  }

  const inputIds = graph.input("input_ids", "int32", ["rows", "length"]);
  const inputBuckets = graph.input("input_buckets", "int32", ["length", "length"]);
  const inputMask = graph.input("input_mask", "float32", ["rows", 1, 1, "length"]);
  const nodeIds = graph.input("node_ids", "int32", ["rows", "nodes"]);
  const nodeBuckets = graph.input("node_buckets", "int32", ["nodes", "nodes"]);
  const nodeMask = graph.input("node_mask", "float32", [1, 1, "nodes", "nodes"]);
  const branchNodes = graph.input("branch_nodes", "int32", ["branches"]);
  const branchIds = graph.input("branch_ids", "int32", ["branches"]);

  const encoderBias = selfBias("encoder", inputBuckets, inputMask);
  let memory = op("Gather", [table(embeddingName), inputIds]);
  for (let block = 0; block < config.num_layers; block++) {
    const layer = `encoder.block.${block}.layer`;
    memory = feedForward(attend(memory, `${layer}.0`, encoderBias), `${layer}.1`);
  }
  memory = norm(memory, "encoder.final_layer_norm");

  const decoderBias = selfBias("decoder", nodeBuckets, nodeMask);
  let state = op("Gather", [table(embeddingName), nodeIds]);
  for (let block = 0; block < (config.num_decoder_layers ?? config.num_layers); block++) {
    const layer = `decoder.block.${block}.layer`;
    state = feedForward(
      attend(attend(state, `${layer}.0`, decoderBias), `${layer}.1`, inputMask, memory),
      `${layer}.2`,
    );
  }
  state = norm(state, "decoder.final_layer_norm");
  if (config.scalesOutput) state = op("Mul", [state, graph.scalar(width ** -0.5)]);

  // Only the output matrix's rows for the trie's own tokens are needed.
  const outputRows = op("Gather", [
    table(checkpoint.has("lm_head.weight") ? "lm_head.weight" : embeddingName),
    branchIds,
  ]);
  const products = op("Mul", [op("Gather", [state, branchNodes], { axis: 1 }), outputRows]);
  return graph.finish(op("ReduceSum", [products, graph.integers(2)], { keepdims: 0 }), "logits", ["rows", "branches"]);
}
