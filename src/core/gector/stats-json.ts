// Statistics as `labelwright stats` prints them, with objects in place of the lists of pairs.

import type { Frequencies, Statistics } from "./stats";

export function statisticsAsJson({ labels, d_labels, lengths, vocabulary, ...rest }: Statistics): string {
  return JSON.stringify({
    ...rest,
    lengths: { ...lengths, counts: Object.fromEntries(lengths.counts) },
    vocabulary: vocabulary && { ...vocabulary, unknown: Object.fromEntries(vocabulary.unknown) },
    d_labels: Object.fromEntries(d_labels),
    labels: Object.fromEntries(labels),
  });
}

export function statisticsFromJson(text: string): Statistics {
  const { labels, d_labels, lengths, vocabulary, ...rest } = JSON.parse(text) as Statistics;
  const pairs = (counts: object): Frequencies =>
    Object.entries(counts as Record<string, number>).sort((a, b) => b[1] - a[1]);
  const counts = pairs(lengths.counts).map(([length, lines]) => [Number(length), lines] as const);
  return {
    ...rest,
    lengths: { ...lengths, counts: counts.sort((a, b) => a[0] - b[0]) },
    vocabulary: vocabulary && { ...vocabulary, unknown: pairs(vocabulary.unknown) },
    d_labels: pairs(d_labels),
    labels: pairs(labels),
  };
}
