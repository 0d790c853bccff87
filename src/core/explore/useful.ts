// Which unlabelled rows would teach a classifier most.

import { ranking } from "../classify/prediction";
import { eachRow, highest, rowOf, type Multiply } from "../learner/matrix";
import { kernel } from "../learner/regression";
import { spread } from "../learner/sampling";
import type { Vectors } from "../learner/vectors";
import { seededRandom } from "../random";

export const MOST_PICKED = 1000;
/** Only the most uncertain rows are compared with each other. */
const CANDIDATES = 2048;
const CROWD_SAMPLE = 1024;
/** What the loneliest row counts for; the most typical has 1 more. */
const LEAST_WEIGHT = 0.3;

export interface Picked {
  readonly place: number;
  readonly score: number;
}

/** 1 where the two likeliest labels are tied, and 0 where one is certain. */
export function uncertaintyOf(probabilities: readonly number[]): number {
  let [first, second] = [0, 0];
  for (const own of probabilities) [first, second] = [Math.max(first, own), Math.max(second, Math.min(first, own))];
  return 1 - first + second;
}

/**
 * Takes, one after the other, the row that is most uncertain, has most rows around it to speak for, and is least like
 * those taken so far. `uncertainties` are those of the first vectors; any further vectors count as taken.
 */
export async function mostUseful(
  multiply: Multiply,
  vectors: Vectors,
  uncertainties: readonly number[],
  count: number,
): Promise<Picked[]> {
  const random = seededRandom(uncertainties.length);
  const places = ranking(uncertainties.map((own) => own + 1e-9 * random())).slice(0, CANDIDATES);
  if (places.length === 0) return [];
  const features = vectors.rows(places);
  const crowd = vectors.rows(spread([...uncertainties.keys()], CROWD_SAMPLE));
  // The nearest may be the row itself.
  const densities = eachRow(await kernel(multiply, features, crowd)).map((row) =>
    row.reduce((sum, nearness) => sum + (nearness < 0.999 ? (nearness * nearness) ** 2 : 0), 0),
  );
  const worth = places.map((place) => uncertainties[place] ?? 0);
  ranking(densities).forEach((at, rank) => {
    worth[at] = ((worth[at] ?? 0) * (1 + LEAST_WEIGHT - rank / places.length)) / (1 + LEAST_WEIGHT);
  });
  const discount = (nearness: Float32Array): void =>
    nearness.forEach((own, at) => (worth[at] = (worth[at] ?? 0) * Math.max(1e-6, 1 - own * own)));

  const earlier = Array.from({ length: vectors.count - uncertainties.length }, (_, at) => uncertainties.length + at);
  if (earlier.length > 0) eachRow(await kernel(multiply, vectors.rows(earlier), features)).forEach(discount);
  const among = await kernel(multiply, features, features);
  return Array.from({ length: Math.min(count, places.length) }, () => {
    const at = highest(worth);
    const score = worth[at] ?? 0;
    discount(rowOf(among, at));
    worth[at] = -Infinity;
    return { place: places[at] ?? 0, score };
  });
}
