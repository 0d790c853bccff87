// The inputs of the graph in `graph.ts`.

import { branchesOf, type LabelTrie } from "../../core/classify/trie";
import type { Feeds } from "../onnx/session";
import type { T5Config } from "./config";

/** Added to an attention score to rule it out. Infinity would turn into NaN on some GPUs. */
const HIDDEN = -1e9;

/** T5 gives near distances a bucket each, and far ones buckets that widen logarithmically. */
function bucketOf(distance: number, buckets: number, maxDistance: number): number {
  const exact = Math.floor(buckets / 2);
  if (distance < exact) return distance;
  // PyTorch works in float32, which decides the distances that fall on a bucket's edge.
  const f = Math.fround;
  const share = f(f(Math.log(f(distance / exact))) / f(Math.log(maxDistance / exact)));
  return Math.min(buckets - 1, exact + Math.trunc(f(share * (buckets - exact))));
}

/** What is the same for every batch: each node sees its ancestors, at the distances of their depths. */
export function trieFeeds(config: T5Config, trie: LabelTrie): Feeds {
  const size = trie.nodes.length;
  const buckets = new Int32Array(size * size);
  const mask = new Float32Array(size * size).fill(HIDDEN);
  for (let node = 0; node < size; node++) {
    for (let seen = node, distance = 0; seen >= 0; seen = trie.nodes[seen]?.parent ?? -1, distance++) {
      mask[node * size + seen] = 0;
      buckets[node * size + seen] = bucketOf(
        distance,
        config.relative_attention_num_buckets,
        config.relative_attention_max_distance,
      );
    }
  }
  const branches = branchesOf(trie);
  return {
    node_buckets: { data: buckets, shape: [size, size] },
    node_mask: { data: mask, shape: [1, 1, size, size] },
    branch_nodes: { data: Int32Array.from(branches, ({ node }) => node), shape: [branches.length] },
    branch_ids: { data: Int32Array.from(branches, ({ token }) => token), shape: [branches.length] },
  };
}

export function batchFeeds(config: T5Config, trie: LabelTrie, inputs: readonly (readonly number[])[]): Feeds {
  const rows = inputs.length;
  const tokens = trie.nodes.map(({ token }) => token);
  const nodes = tokens.length;
  const length = Math.max(...inputs.map((ids) => ids.length));
  const inputIds = new Int32Array(rows * length);
  const inputMask = new Float32Array(rows * length);
  const nodeIds = new Int32Array(rows * nodes);
  inputs.forEach((ids, row) => {
    inputIds.set(ids, row * length);
    inputMask.fill(HIDDEN, row * length + ids.length, (row + 1) * length);
    nodeIds.set(tokens, row * nodes);
  });
  return {
    input_ids: { data: inputIds, shape: [rows, length] },
    input_buckets: { data: encoderBuckets(config, length), shape: [length, length] },
    input_mask: { data: inputMask, shape: [rows, 1, 1, length] },
    node_ids: { data: nodeIds, shape: [rows, nodes] },
  };
}

/** The encoder looks both ways, with half of the buckets for each. */
function encoderBuckets(config: T5Config, length: number): Int32Array {
  const half = Math.floor(config.relative_attention_num_buckets / 2);
  const byOffset = Int32Array.from({ length: 2 * length - 1 }, (_, index) => {
    const ahead = index - (length - 1);
    return (ahead > 0 ? half : 0) + bucketOf(Math.abs(ahead), half, config.relative_attention_max_distance);
  });
  const buckets = new Int32Array(length * length);
  for (let from = 0; from < length; from++)
    buckets.set(byOffset.subarray(length - 1 - from, 2 * length - 1 - from), from * length);
  return buckets;
}
