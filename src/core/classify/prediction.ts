export interface RankedLabel {
  readonly label: string;
  readonly score: number;
}

export interface Prediction {
  /** `null` is "none of these": the best label's score is below the threshold. */
  readonly label: string | null;
  readonly score: number;
  /** The likeliest labels, best first. */
  readonly top: readonly RankedLabel[];
  /** Present where the model was shown only these labels. */
  readonly shortlist?: readonly string[];
}

export type ClassifiedRow = {
  readonly row: number;
  readonly query: string;
  /** The labels that the row's own label cell names. */
  readonly given: readonly string[];
  readonly warnings: readonly string[];
} & (Prediction | { readonly error: string });

/** What an engine says of one row. A label is known by its place in the label set. */
export interface Verdict {
  /** They add up to 1. */
  readonly probabilities: readonly number[];
  /** By default, the likeliest. */
  readonly chosen?: number;
  readonly shortlist?: readonly number[];
}

/** The places of the values, from the highest. */
export function ranking(values: readonly number[]): number[] {
  return [...values.keys()].sort((a, b) => (values[b] ?? 0) - (values[a] ?? 0));
}

export function predict(
  labels: readonly string[],
  { probabilities, chosen, shortlist }: Verdict,
  { top, threshold = 0 }: { readonly top: number; readonly threshold?: number },
): Prediction {
  const ranked = (place: number): RankedLabel => ({ label: labels[place] ?? "", score: probabilities[place] ?? NaN });
  const order = ranking(probabilities);
  const { label, score } = ranked(chosen ?? order[0] ?? -1);
  if (Number.isNaN(score)) throw new Error("The model's scores are not numbers.");
  return {
    label: score < threshold ? null : label,
    score,
    top: order.slice(0, top).map(ranked),
    shortlist: shortlist?.map((place) => ranked(place).label),
  };
}

/** A row as `labelwright classify` prints it. */
export function predictionRecord(result: ClassifiedRow): object {
  if ("error" in result) return { row: result.row, error: result.error };
  const { row, label, score, top, shortlist, warnings } = result;
  return { row, label, score, top, shortlist, ...(warnings.length > 0 && { warnings }) };
}
