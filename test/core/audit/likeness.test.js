import { expect, test } from "vitest";
import { seededRandom } from "../../../src/core/random";
import { split } from "../../../src/core/split";
import { ALIKE, LikenessIndex, Spelling } from "../../../src/core/text/likeness";
import { rowsOf } from "../../support/clouds";

/** Each sentence is followed by one with a word changed, which is sometimes a near duplicate. */
function sentences(count) {
  const random = seededRandom(count);
  const word = () =>
    random()
      .toString(36)
      .slice(2, 4 + 5 * random());
  return Array.from({ length: count / 2 }, () => {
    const words = Array.from({ length: 3 + 25 * random() }, word);
    return [words.join(" "), words.with(Math.floor(random() * words.length), word()).join(" ")];
  }).flat();
}

function alikePairs(texts) {
  const spellings = texts.map((text) => new Spelling(text));
  return spellings.flatMap((own, at) =>
    spellings.slice(0, at).flatMap((other, place) => (own.similarityTo(other) >= ALIKE ? [[at, place]] : [])),
  );
}

test("the index finds the pairs that comparing all with all finds", () => {
  const texts = sentences(600);
  const index = new LikenessIndex(texts.length);
  const found = texts.flatMap((text, at) => {
    const pairs = [...index.matches(new Spelling(text))].map(({ place }) => [at, place]);
    index.add(new Spelling(text));
    return pairs;
  });
  expect(found.length).toBeGreaterThan(100);
  expect(found).toEqual(alikePairs(texts));
});

test.each([
  ["Don't stop!", "dont  stop", true],
  ["我的包裹晚了九天，还没有收到。", "我的包裹晚了九天, 还没有收到", true],
  ["👍", "👎", false],
  ["I love C#", "I love C", false],
  ["it is -5", "it is 5", false],
  ["great :)", "great :(", false],
  ["???", "!!!", false],
])("%s and %s are alike: %s", (a, b, isAlike) => {
  expect(new Spelling(a).similarityTo(new Spelling(b)) >= ALIKE).toBe(isAlike);
});

const shares = [0.8, 0.1, 0.1];
const textsOf = ({ parts }) => parts.map((part) => part.map(({ text }) => text).sort());

test("a split gives each part its share of each label, and no near duplicate crosses", async () => {
  const texts = sentences(600);
  const rows = rowsOf(texts.map((text, at) => [text, `label ${Math.floor(at / 100)}`]));
  const { parts } = await split(rows, { shares, seed: 1 });
  expect(parts.flat().sort((a, b) => a.number - b.number)).toEqual(rows);
  for (const [at, part] of parts.entries())
    for (const label of new Set(rows.flatMap(({ labels }) => labels)))
      expect(Math.abs(part.filter(({ labels }) => labels[0] === label).length - 100 * shares[at])).toBeLessThanOrEqual(
        1,
      );
  const partOf = (place) => parts.findIndex((part) => part.includes(rows[place]));
  expect(alikePairs(texts).filter(([a, b]) => partOf(a) !== partOf(b))).toEqual([]);
});

test("a split depends on its seed, and not on the order of the rows", async () => {
  const rows = sentences(200).map((text, at) => [text, `label ${(at >> 1) % 3}`]);
  const made = async (own, seed) => textsOf(await split(rowsOf(own), { shares, seed }));
  expect(await made(rows.toReversed(), 1)).toEqual(await made(rows, 1));
  expect(await made(rows, 2)).not.toEqual(await made(rows, 1));
});

test("a label with one row is trained on, unless all labels are like that", async () => {
  const texts = sentences(200).filter((_, at) => at % 2);
  const few = await split(rowsOf(texts.map((text, at) => [text, at < 10 ? `lone ${at}` : "usual"])), {
    shares,
    seed: 0,
  });
  expect(few.parts[0].filter(({ labels }) => labels[0] !== "usual")).toHaveLength(10);
  const all = await split(rowsOf(texts.map((text) => [text, text])), { shares, seed: 0 });
  expect(all.parts.map(({ length }) => length)).toEqual([80, 10, 10]);
});

test("among texts from one template, no near duplicate crosses either", async () => {
  const random = seededRandom(3);
  const word = () => random().toString(36).slice(2, 6);
  const texts = Array.from(
    { length: 800 },
    () => `Please tell me the state of the order that I have placed for my ${word()} ${word()}`,
  );
  const rows = rowsOf(texts.map((text) => [text]));
  const { parts } = await split(rows, { shares, seed: 0 });
  const partOf = new Map(parts.flatMap((part, at) => part.map((row) => [row, at])));
  const pairs = alikePairs(texts);
  expect(pairs.length).toBeGreaterThan(10);
  expect(pairs.filter(([a, b]) => partOf.get(rows[a]) !== partOf.get(rows[b]))).toEqual([]);
});

test("groups of many labels are shared out too", async () => {
  const rows = rowsOf(sentences(2400).flatMap((text, at) => (at % 2 ? [] : [[text, `label ${(at * 31) % 77}`]])));
  const { parts } = await split(rows, { shares, seed: 0, groupOf: ({ number }) => String(Math.ceil(number / 20)) });
  expect(parts.map(({ length }) => length)).toEqual([960, 120, 120]);
});
