// What the learner knows of a text: the vectors of one or more encoders, and its words.

import { hashOf } from "../random";
import { addTo, normalize, squaredLength } from "./matrix";

/** How fast the kernel falls: two unrelated texts are e to the minus this alike. */
const STEEPNESS = 2.1;
/** The first encoder has the weight 1. */
const WEIGHTS = { laterEncoder: 0.5, words: 0.15 };
const WORD_SLOTS = 512;
const CHARACTERS_HASHED = 2000;

/** Encoders differ fourfold in how far apart they put unrelated texts. These measure it. */
export const UNRELATED_TEXTS = [
  "When does the next train leave?",
  "my password stopped working",
  "The soup needs more salt.",
  "Who painted this ceiling?",
  "cancel the meeting with the architects",
  "Prices rose again last quarter.",
  "How deep should tulip bulbs go?",
  "the left speaker crackles",
  "She won the race by two seconds.",
  "I have had a cough since Sunday",
  "Is a permit needed for a fence?",
  "thanks, that was a lovely story",
];

/** One minus the mean cosine of two of these vectors, each of length 1. */
export function spreadOf(vectors: readonly Float32Array[]): number {
  const { length } = vectors;
  const sum = vectors.reduce((total, vector) => addTo(total, vector), new Float32Array(vectors[0]?.length ?? 0));
  return Math.max(1e-3, 1 - (squaredLength(sum) - length) / (length * (length - 1)));
}

/** `CardNotWorking` and `card_not_working` are both "card not working". */
export function nameInWords(name: string): string {
  const words = name
    .replace(/(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/gu, " ")
    .replace(/[\s_./:-]+/g, " ")
    .trim();
  return (words || name).toLowerCase();
}

/** The text's words and pairs of words, hashed with signs. They tell apart codes and names that no encoder knows. */
function wordVector(text: string): Float32Array {
  const start = text.slice(0, CHARACTERS_HASHED).normalize("NFKC").toLowerCase();
  const words: string[] = start.match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[\p{L}\p{M}\p{N}]+/gu) ?? [];
  const vector = new Float32Array(WORD_SLOTS);
  for (const term of new Set([...words, ...words.slice(1).map((word, at) => `${words[at]} ${word}`)])) {
    const hash = hashOf(term);
    const slot = (hash >>> 16) % WORD_SLOTS;
    vector[slot] = (vector[slot] ?? 0) + (hash < 0 ? -1 : 1);
  }
  if (squaredLength(vector) === 0) vector[0] = 1;
  return normalize(vector);
}

/** Scaled so that the kernel of two texts is e to the power of their product, less that of a text with itself. */
export function featuresOf(
  text: string,
  embeddings: readonly { readonly vector: Float32Array; readonly spread: number }[],
): Float32Array {
  const parts = [
    ...embeddings.map((own, index) => ({ ...own, weight: index === 0 ? 1 : WEIGHTS.laterEncoder })),
    { vector: wordVector(text), spread: 1, weight: WEIGHTS.words },
  ];
  const total = parts.reduce((sum, { weight }) => sum + weight, 0);
  const features = new Float32Array(parts.reduce((sum, { vector }) => sum + vector.length, 0));
  let start = 0;
  for (const { vector, spread, weight } of parts)
    addTo(features.subarray(start, (start += vector.length)), vector, Math.sqrt((STEEPNESS * weight) / total / spread));
  return features;
}
