import { highest } from "../learner/matrix";
import { softmax } from "./calibration";
import type { LabelTrie } from "./trie";

export const DECODINGS = ["exact", "greedy"] as const;
export type Decoding = (typeof DECODINGS)[number];

export interface Scores {
  /** For each label, the chance that decoding under the trie generates it. They add up to 1. */
  readonly probabilities: readonly number[];
  /** `exact`: the likeliest label. `greedy`: the one reached by taking the likeliest token at each step. */
  readonly chosen: Readonly<Record<Decoding, number>>;
  /** The logarithm of the odds by which it won: over the next label, or at its closest fork. */
  readonly margin: Readonly<Record<Decoding, number>>;
}

/** `logits` has one value for each of `branchesOf(trie)`. Each fork is normalised over its own branches. */
export function scoreLabels(trie: LabelTrie, logits: ArrayLike<number>): Scores {
  const probabilities = new Array<number>(trie.labelCount).fill(1);
  const onGreedyPath = new Array<boolean>(trie.labelCount).fill(true);
  let [next, closestFork] = [0, Infinity];
  for (const { branches } of trie.forks) {
    const own = branches.map(() => logits[next++] ?? NaN);
    const [shares, best] = [softmax(own, 1), highest(own)];
    if (branches[best]?.labels.some((label) => onGreedyPath[label])) closestFork = Math.min(closestFork, lead(own));
    branches.forEach(({ labels }, branch) => {
      for (const label of labels) {
        probabilities[label] = (probabilities[label] ?? 0) * (shares[branch] ?? 0);
        if (branch !== best) onGreedyPath[label] = false;
      }
    });
  }
  const exact = probabilities.indexOf(Math.max(...probabilities));
  return {
    probabilities,
    chosen: { exact, greedy: onGreedyPath.indexOf(true) },
    margin: { exact: lead(probabilities.map(Math.log)), greedy: closestFork },
  };
}

function lead(values: readonly number[]): number {
  const [first = 0, second = -Infinity] = values.toSorted((a, b) => b - a);
  return first - second;
}
