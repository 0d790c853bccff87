// A batch is one tree: what its prompts begin with, such as the list of labels, is worked out once for all of them.

import { branchesOf } from "../../core/classify/trie";
import type { FoundConfig } from "../config";
import type { Architecture, Prompted } from "../generator";
import { HIDDEN, type Feeds } from "../onnx/session";
import { readLlamaConfig, type LlamaConfig } from "./config";
import { buildLlamaGraph } from "./graph";

export const LLAMA_TYPES = ["llama", "qwen2", "qwen3"];

export async function llamaArchitecture(found: FoundConfig): Promise<Architecture> {
  const config = await readLlamaConfig(found);
  return {
    vocabularySize: config.vocab_size,
    onCpu: "fp32",
    build: (checkpoint, precision) => buildLlamaGraph(config, checkpoint, precision),
    feeds: (inputs) => llamaFeeds(config, treeOf(inputs)),
    costOf: (inputs) => treeOf(inputs).nodes.length,
  };
}

interface Tree {
  readonly nodes: readonly { readonly token: number; readonly parent: number; readonly depth: number }[];
  readonly branches: readonly { readonly node: number; readonly token: number }[];
}

/** A prompt's last token is the root of its trie. */
function treeOf(inputs: readonly Prompted[]): Tree {
  const nodes: Tree["nodes"][number][] = [];
  const known = new Map<string, number>();
  const child = (parent: number, token: number): number => {
    const key = `${parent} ${token}`;
    const node = known.get(key) ?? nodes.push({ token, parent, depth: (nodes[parent]?.depth ?? -1) + 1 }) - 1;
    known.set(key, node);
    return node;
  };
  const branches = inputs.flatMap(({ ids, trie }) => {
    const places = [ids.reduce(child, -1)];
    for (const { parent, token } of trie.nodes.slice(1)) places.push(child(places[parent] ?? -1, token));
    return branchesOf(trie).map(({ node, token }) => ({ node: places[node] ?? 0, token }));
  });
  return { nodes, branches };
}

function llamaFeeds({ frequencies, headSize }: LlamaConfig, { nodes, branches }: Tree): Feeds {
  const { length } = nodes;
  const bias = new Float32Array(length * length).fill(HIDDEN);
  const [cosines, sines] = [new Float32Array(length * headSize), new Float32Array(length * headSize)];
  nodes.forEach(({ parent, depth }, node) => {
    if (parent >= 0) bias.copyWithin(node * length, parent * length, (parent + 1) * length);
    bias[node * length + node] = 0;
    frequencies.forEach((frequency, pair) => {
      const [first, second] = [node * headSize + pair, node * headSize + pair + frequencies.length];
      cosines[first] = cosines[second] = Math.cos(depth * frequency);
      sines[first] = -(sines[second] = Math.sin(depth * frequency));
    });
  });
  return {
    input_ids: { data: Int32Array.from(nodes, ({ token }) => token), shape: [1, length] },
    attention_bias: { data: bias, shape: [1, 1, length, length] },
    cosines: { data: cosines, shape: [1, length, 1, headSize] },
    signed_sines: { data: sines, shape: [1, length, 1, headSize] },
    branch_nodes: { data: Int32Array.from(branches, ({ node }) => node), shape: [branches.length] },
    branch_ids: { data: Int32Array.from(branches, ({ token }) => token), shape: [branches.length] },
  };
}
