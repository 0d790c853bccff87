// A decoder of the Llama kind over a tree of tokens: each position has its own depth, and sees its ancestors.

import type { Precision } from "../../protocol/inference";
import { Graph, type OnnxModel } from "../onnx/graph";
import { attention, branchLogits, linearLayers } from "../onnx/layers";
import type { Checkpoint } from "../safetensors";
import type { LlamaConfig } from "./config";

const WORDS = "model.embed_tokens.weight";

export function buildLlamaGraph(config: LlamaConfig, checkpoint: Checkpoint, precision: Precision): OnnxModel {
  const { hidden_size: width, intermediate_size: hidden, num_attention_heads: heads, headSize, keyHeads } = config;
  const graph = new Graph(checkpoint);
  const op = graph.op.bind(graph);
  const project = linearLayers(graph);
  const table = (name: string): string => graph.weight(name, [config.vocab_size, width]);

  function linear(x: string, name: string, outputs: number, inputs: number): string {
    // What goes into the second half of a feed-forward layer has outliers in the thousands.
    const own = name.endsWith("down_proj") ? "fp32" : precision;
    const product = project(x, graph.weight(`${name}.weight`, [outputs, inputs]), own);
    return checkpoint.has(`${name}.bias`) ? op("Add", [product, graph.weight(`${name}.bias`, [outputs])]) : product;
  }

  const norm = (x: string, name: string, size = width): string =>
    op("SimplifiedLayerNormalization", [x, graph.weight(`${name}.weight`, [size])], {
      axis: -1,
      epsilon: { float: config.rms_norm_eps },
    });

  const bias = graph.input("attention_bias", "float32", [1, 1, "length", "length"]);
  const cosines = graph.input("cosines", "float32", [1, "length", 1, headSize]);
  const sines = graph.input("signed_sines", "float32", [1, "length", 1, headSize]);
  const range = (length: number, at: (index: number) => number): string =>
    graph.integers(...Array.from({ length }, (_, index) => at(index)));
  const otherHalf = range(headSize, (index) => (index + headSize / 2) % headSize);
  const keyHeadOf = range(heads, (head) => Math.floor((head * keyHeads) / heads));

  function attend(x: string, layer: string): string {
    const normed = norm(x, `${layer}.input_layernorm`);
    const part = (letter: string, count: number): string => {
      const name = `${layer}.self_attn.${letter}`;
      const projected = linear(normed, `${name}_proj`, count * headSize, width);
      let byHead = op("Reshape", [projected, graph.integers(0, 0, count, headSize)]);
      if (checkpoint.has(`${name}_norm.weight`)) byHead = norm(byHead, `${name}_norm`, headSize);
      if (letter !== "v") {
        const swapped = op("Gather", [byHead, otherHalf], { axis: 3 });
        byHead = op("Add", [op("Mul", [byHead, cosines]), op("Mul", [swapped, sines])]);
      }
      return count === heads ? byHead : op("Gather", [byHead, keyHeadOf], { axis: 2 });
    };
    const [queries, keys, values] = [part("q", heads), part("k", keyHeads), part("v", keyHeads)];
    const attended = attention(graph, { queries, keys, values, bias, heads, size: headSize, scale: headSize ** -0.5 });
    return op("Add", [x, linear(attended, `${layer}.self_attn.o_proj`, width, heads * headSize)]);
  }

  function feedForward(x: string, layer: string): string {
    const normed = norm(x, `${layer}.post_attention_layernorm`);
    const gate = linear(normed, `${layer}.mlp.gate_proj`, hidden, width);
    const active = op("Mul", [gate, op("Sigmoid", [gate])]);
    const wide = op("Mul", [active, linear(normed, `${layer}.mlp.up_proj`, hidden, width)]);
    return op("Add", [x, linear(wide, `${layer}.mlp.down_proj`, width, hidden)]);
  }

  let state = op("Gather", [table(WORDS), graph.input("input_ids", "int32", [1, "length"])]);
  for (let index = 0; index < config.num_hidden_layers; index++)
    state = feedForward(attend(state, `model.layers.${index}`), `model.layers.${index}`);
  const outputMatrix = table(config.tie_word_embeddings ? WORDS : "lm_head.weight");
  return branchLogits(graph, norm(state, "model.norm"), outputMatrix, width);
}
