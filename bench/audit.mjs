// How many swapped labels `audit` finds in the public test files, beside cleanlab on the same embeddings and TF-IDF.
// Each baseline is given the best of its settings. Ours were chosen on training files, never with this.
// PYTHON names a Python with cleanlab.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  anyOtherLabel,
  bytesOf,
  cachedEmbeddings,
  intentRows,
  precisionOf,
  randomNumbers,
  readJsonLines,
  withSwaps,
  writeRows,
} from "./intents.mjs";
import { labelwright, scratch, timeProcess } from "./measure.mjs";

const SIMILAR_LABELS = 3;
const baselines = [process.env.PYTHON ?? "python3", join(import.meta.dirname, "label-baselines.py")];

/** Those whose rows lie nearest on average. */
function similarLabels(rows, embeddingOf) {
  const sums = new Map();
  for (const { text, label } of rows)
    sums.set(
      label,
      embeddingOf(text).map((value, at) => value + (sums.get(label)?.[at] ?? 0)),
    );
  const product = (a, b) => sums.get(a).reduce((sum, value, at) => sum + value * sums.get(b)[at], 0);
  return (own) =>
    anyOtherLabel(rows)(own)
      .map((label) => ({ label, nearness: product(own, label) / Math.sqrt(product(label, label)) }))
      .sort((a, b) => b.nearness - a.nearness)
      .slice(0, SIMILAR_LABELS)
      .map(({ label }) => label);
}

const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
const percent = (share) => (100 * share).toFixed(1);

for (const name of ["banking77/test.csv", "clinc150/test.jsonl"]) {
  const rows = intentRows(name);
  // Unlike an audit, this embeds every one of several texts that have the same words.
  timeProcess([...labelwright, "similar", writeRows("clean.jsonl", rows), "--text", "a"], "found");
  const encoders = cachedEmbeddings(rows.map(({ text }) => text));
  const embeddings = encoders.map(({ folder, of }) => {
    writeFileSync(scratch(folder), bytesOf(rows.map(({ text }) => of(text))));
    return scratch(folder);
  });
  for (const [swaps, seeds, choicesFor] of [
    ["any", 10, anyOtherLabel(rows)],
    ["a similar", 3, similarLabels(rows, encoders[0].of)],
  ]) {
    const runs = Array.from({ length: seeds }, (_, at) => {
      const { noisy, swapped } = withSwaps(rows, randomNumbers(at + 1), choicesFor);
      const table = writeRows("noisy.jsonl", noisy);
      timeProcess([...labelwright, "audit", table], "found");
      timeProcess([...baselines, table, ...embeddings], "baselines");
      const ours = readJsonLines(scratch("found")).flatMap(({ kind, row }) => (kind === "label" ? row : []));
      const all = { audit: [ours], ...JSON.parse(readFileSync(scratch("baselines"), "utf8")) };
      return Object.entries(all).map(([who, own]) => [who, own.map((ranked) => precisionOf(ranked, swapped))]);
    });
    const figures = runs[0].map(([who, settings], at) => {
      const [best] = settings.map((_, own) => runs.map((run) => run[at][1][own])).sort((a, b) => mean(b) - mean(a));
      return `${who} ${percent(mean(best))} (${best.map(percent).join(", ")})`;
    });
    console.log(`${name}, swapped with ${swaps} label: ${figures.join("; ")}`);
  }
}
