// How good the suggestions are so far, and whether more labels still make them better.

import { count, number, percent } from "../text/phrases";

/** With fewer, leaving one out says little. */
export const LEAST_EXAMPLES = 20;
/** The estimate has levelled off where it has gained less than `gain` since there were `share` and `labels` fewer. */
const LEVEL = { gain: 0.005, share: 0.2, labels: 100 };
const MOST_REMEMBERED = 200;

export interface Estimate {
  readonly labels: number;
  /** The size of the label set. */
  readonly choices: number;
  readonly accuracy: number;
  /**
   * `unlabelled`: the mean probability of their suggestions, which is calibrated by leaving out each example in turn.
   * `labelled`: the share of them that is right when left out. That is far too low a figure while only hard rows have
   * been labelled, so it is used where no others are left.
   */
  readonly of: "unlabelled" | "labelled";
}

/**
 * Those from before labels were taken away no longer tell what a label adds. Nor do those from another label set: with
 * fewer choices the model is surer, which would hide what was gained since.
 */
export function withEstimate(history: readonly Estimate[], latest: Estimate): Estimate[] {
  const earlier = history.filter(
    ({ labels, choices, of }) => labels < latest.labels && choices === latest.choices && of === latest.of,
  );
  const kept = earlier.length < MOST_REMEMBERED ? earlier : earlier.filter((_, at) => at % 2 === 0);
  return [...kept, latest];
}

export function describeProgress(history: readonly Estimate[]): { text: string; isLevel: boolean } {
  const { labels = 0, accuracy = 0, of } = history.at(-1) ?? {};
  const figure =
    of === "unlabelled"
      ? `About ${percent(accuracy, 1)} of the unlabelled rows would get their label, provided that it is in the set`
      : `${percent(accuracy, 1)} of the labelled rows get their own label when it is hidden`;
  const now = `${figure} (cross-validated on ${count(labels, "labelled row")}).`;
  const before = history.findLast((own) => own.labels <= labels - Math.max(LEVEL.labels, LEVEL.share * labels));
  if (!before) return { text: now, isLevel: false };
  const gain = accuracy - before.accuracy;
  const isLevel = gain < LEVEL.gain;
  const change = `The last ${number(labels - before.labels)} ${gain < 0 ? "lost" : "gained"} ${(100 * Math.abs(gain)).toFixed(1)} points`;
  return { text: `${now} ${change}${isLevel ? ", so more are unlikely to help much" : ""}.`, isLevel };
}
