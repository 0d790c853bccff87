import type { Decoding, Scores } from "./scoring";
import type { Label } from "./task";

export interface RankedLabel {
  readonly label: string;
  readonly score: number;
}

export interface Prediction extends RankedLabel {
  /** The likeliest labels, best first. */
  readonly top: readonly RankedLabel[];
}

export type ClassifiedRow = {
  readonly row: number;
  readonly query: string;
  /** The labels that the row's own label cell names. */
  readonly given: readonly string[];
  readonly warnings: readonly string[];
} & (Prediction | { readonly error: string });

export function predict(labels: readonly Label[], scores: Scores, decode: Decoding, top: number): Prediction {
  const all = labels.map(({ name }, index) => ({ label: name, score: scores.probabilities[index] ?? 0 }));
  const chosen = all[scores.chosen[decode]];
  if (!chosen) throw new Error("The model's scores are not numbers.");
  return { ...chosen, top: all.sort((a, b) => b.score - a.score).slice(0, top) };
}

/** A row as `labelwright classify` prints it. */
export function predictionRecord(result: ClassifiedRow): object {
  if ("error" in result) return { row: result.row, error: result.error };
  const { row, label, score, top, warnings } = result;
  return { row, label, score, top, ...(warnings.length > 0 && { warnings }) };
}
