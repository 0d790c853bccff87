// The body of a BERT, a RoBERTa or an MPNet, for inputs with any positions and any attention mask.

import { Failure } from "../../core/problems";
import type { Precision } from "../../protocol/inference";
import { Graph } from "../onnx/graph";
import { attention, linearLayers } from "../onnx/layers";
import type { Checkpoint } from "../safetensors";
import type { BertConfig } from "./config";

const WORDS = "embeddings.word_embeddings.weight";

const ATTENTION_NAMES = {
  usual: { q: "self.query", k: "self.key", v: "self.value", o: "output.dense", norm: "output.LayerNorm" },
  mpnet: { q: "attn.q", k: "attn.k", v: "attn.v", o: "attn.o", norm: "LayerNorm" },
};

export interface BertBody {
  readonly graph: Graph;
  /** The last layer's output. */
  readonly state: string;
  /** The name of the word embeddings in the checkpoint. */
  readonly words: string;
  readonly linear: (x: string, name: string, outputs: number, inputs: number) => string;
  readonly norm: (x: string, name: string) => string;
  /** The first of these names that the checkpoint has. */
  readonly stored: (...names: [string, ...string[]]) => string;
}

export function buildBertBody(config: BertConfig, checkpoint: Checkpoint, precision: Precision): BertBody {
  const { hidden_size: width, intermediate_size: hidden, num_attention_heads: heads } = config;
  const isMpnet = config.family === "mpnet";
  const words = [...checkpoint.keys()].find((name) => name.endsWith(WORDS));
  if (words === undefined) throw new Failure(`The checkpoint has no tensor ${WORDS}.`);
  const prefix = words.slice(0, -WORDS.length);
  const graph = new Graph(checkpoint);
  const op = graph.op.bind(graph);
  const project = linearLayers(graph);
  const stored: BertBody["stored"] = (...names) => names.find((name) => checkpoint.has(name)) ?? names[0];

  const linear: BertBody["linear"] = (x, name, outputs, inputs) =>
    op("Add", [
      project(x, graph.weight(`${name}.weight`, [outputs, inputs]), precision),
      graph.weight(`${name}.bias`, [outputs]),
    ]);

  // Checkpoints that came from TensorFlow say `gamma` and `beta`.
  const norm: BertBody["norm"] = (x, name) =>
    op(
      "LayerNormalization",
      [
        x,
        graph.weight(stored(`${name}.weight`, `${name}.gamma`), [width]),
        graph.weight(stored(`${name}.bias`, `${name}.beta`), [width]),
      ],
      { axis: -1, epsilon: { float: config.layer_norm_eps } },
    );

  const embed = (input: string, table: string, entries: number, rows: string | number = 1): string =>
    op("Gather", [
      graph.weight(`${prefix}embeddings.${table}_embeddings.weight`, [entries, width]),
      graph.input(input, "int32", [rows, "length"]),
    ]);

  let bias = graph.input("attention_bias", "float32", ["rows", 1, "seeing", "length"]);
  let state = embed("input_ids", "word", config.vocab_size, "rows");
  if (isMpnet) {
    const name = `${prefix}encoder.relative_attention_bias.weight`;
    const byHead = op("Transpose", [graph.weight(name, [config.relative_attention_num_buckets, heads])]);
    const buckets = graph.input("position_buckets", "int32", ["length", "length"]);
    bias = op("Add", [op("Gather", [byHead, buckets], { axis: 1 }), bias]);
  } else state = op("Add", [state, embed("token_type_ids", "token_type", config.type_vocab_size)]);
  state = op("Add", [state, embed("position_ids", "position", config.max_position_embeddings)]);
  state = norm(state, `${prefix}embeddings.LayerNorm`);

  const names = ATTENTION_NAMES[isMpnet ? "mpnet" : "usual"];
  const size = width / heads;
  for (let index = 0; index < config.num_hidden_layers; index++) {
    const layer = `${prefix}encoder.layer.${index}`;
    const part = (x: string, name: string): string => linear(x, `${layer}.attention.${name}`, width, width);
    const [queries, keys, values] = [part(state, names.q), part(state, names.k), part(state, names.v)];
    const attended = attention(graph, { queries, keys, values, bias, heads, size, scale: size ** -0.5 });
    state = norm(op("Add", [state, part(attended, names.o)]), `${layer}.attention.${names.norm}`);
    const wide = op(config.activation, [linear(state, `${layer}.intermediate.dense`, hidden, width)]);
    state = norm(op("Add", [state, linear(wide, `${layer}.output.dense`, width, hidden)]), `${layer}.output.LayerNorm`);
  }
  return { graph, state, words, linear, norm, stored };
}
