// The time and memory of `audit` on 10,000 and 100,000 rows whose embeddings are in the cache. Needs GNU time.
//
// No public intent set is that large. A row here is two of CLINC150's training texts with one label, and its
// embeddings are the mean of theirs. 5% of the labels are swapped, to show that they are still found.

import {
  anyOtherLabel,
  cachedEmbeddings,
  copyEmbeddings,
  intentRows,
  precisionOf,
  randomNumbers,
  readJsonLines,
  withSwaps,
  writeRows,
} from "./intents.mjs";
import { labelwright, peakOf, scratch, timeProcess, whole } from "./measure.mjs";

const real = intentRows("clinc150/train.jsonl");
timeProcess([...labelwright, "audit", writeRows("real.jsonl", real)], "found");
timeProcess([...labelwright, "similar", scratch("real.jsonl"), "--text", "a"], "found");

const random = randomNumbers(1);
const draw = (items) => items[Math.floor(random() * items.length)];
const byLabel = new Map(real.map(({ label }) => [label, []]));
for (const { text, label } of real) byLabel.get(label).push(text);
const rows = Array.from({ length: 100_000 }, () => {
  const { text, label } = draw(real);
  const halves = [text, draw(byLabel.get(label))];
  return { text: halves.join(", "), label, halves };
});
for (const encoder of cachedEmbeddings(real.map(({ text }) => text))) {
  const more = rows.map(({ text, halves }) => {
    const [first, second] = halves.map(encoder.of);
    const sum = first.map((value, at) => value + second[at]);
    const length = Math.sqrt(sum.reduce((total, value) => total + value * value, 0));
    return [text, sum.map((value) => value / length)];
  });
  copyEmbeddings(encoder, more, scratch("cache"));
}

let baseline;
for (const size of [10_000, 100_000]) {
  const plain = rows.slice(0, size).map(({ text, label }) => ({ text, label }));
  const { noisy, swapped } = withSwaps(plain, random, anyOtherLabel(real));
  const command = [...labelwright, "audit", writeRows("large.jsonl", noisy)];
  const { wall, megabytes } = peakOf(command, "found", scratch("cache"));
  const ranked = readJsonLines(scratch("found")).flatMap(({ kind, row }) => (kind === "label" ? row : []));
  const found = 100 * precisionOf(ranked, swapped);
  console.log(
    `${whole(size)} rows: ${wall.toFixed(1)} s (${(wall / (baseline ??= wall)).toFixed(1)} times the first), ${whole(megabytes)} MB; ${found.toFixed(1)}% of the top 5% are swapped`,
  );
}
