import fc from "fast-check";
import { expect, test } from "vitest";
import { scoreLabels } from "../../../src/core/classify/scoring";
import { branchesOf, buildTrie } from "../../../src/core/classify/trie";

const END = 1;
const trieOf = (sequences) => buildTrie(sequences.map((ids) => ({ ids: [...ids, END] })));

test("greedy decoding can commit to a first token whose labels are all less likely", () => {
  const trie = trieOf([[5, 6], [5, 7], [9]]);
  const logits = branchesOf(trie).map(({ token }) => Math.log({ 5: 0.6, 9: 0.4, 6: 0.55, 7: 0.45 }[token]));
  const { probabilities, chosen, margin } = scoreLabels(trie, logits);
  expect(margin).toEqual({
    exact: expect.closeTo(Math.log(0.4 / 0.33)),
    greedy: expect.closeTo(Math.log(0.55 / 0.45)),
  });
  expect(probabilities).toEqual([0.33, 0.27, 0.4].map((value) => expect.closeTo(value)));
  expect(chosen).toEqual({ exact: 2, greedy: 0 });
});

test("a label that begins another can win, and a lone label is certain", () => {
  const trie = trieOf([[5, 6], [5]]);
  expect(
    scoreLabels(
      trie,
      branchesOf(trie).map(({ token }) => (token === END ? 9 : 0)),
    ).chosen,
  ).toEqual({ exact: 1, greedy: 1 });
  expect(scoreLabels(trieOf([[5]]), [-1e4]).probabilities).toEqual([1]);
});

test("whatever the logits, the answer is a label and the probabilities add up to 1", () => {
  const sequences = fc.uniqueArray(fc.array(fc.integer({ min: 2, max: 4 }), { maxLength: 4 }), {
    minLength: 1,
    selector: String,
  });
  const logits = fc.infiniteStream(fc.double({ min: -1e4, max: 1e4, noNaN: true }));
  const property = fc.property(sequences, logits, (labels, stream) => {
    const trie = trieOf(labels);
    const { probabilities, chosen } = scoreLabels(trie, [...stream.take(branchesOf(trie).length)]);
    expect(probabilities.reduce((sum, value) => sum + value)).toBeCloseTo(1, 9);
    expect([labels[chosen.exact], labels[chosen.greedy]]).not.toContain(undefined);
  });
  fc.assert(property, { seed: 3 });
});
