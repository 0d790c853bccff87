// k-means over features that all have one length.

import { seededRandom } from "../random";
import {
  addTo,
  eachRow,
  highest,
  normalize,
  rowOf,
  rowsOf,
  squaredLength,
  stack,
  zeros,
  type Matrix,
  type Multiply,
} from "./matrix";
import { spread } from "./sampling";
import type { Vectors } from "./vectors";

const ROUNDS = 10;
/** The centres are fitted to a sample. */
const SAMPLE = { forEachCentre: 128, most: 4096 };
const ROWS_IN_STEP = 1024;

/** For each of `places`, its product with each of at most `count` centres. The highest is that of its cluster. */
export async function cluster(
  multiply: Multiply,
  vectors: Vectors,
  places: readonly number[],
  count: number,
  /** These are placed too, after the others, and do not move the centres. */
  more: readonly number[] = [],
): Promise<Matrix> {
  const sample = vectors.rows(spread(places, Math.min(SAMPLE.most, SAMPLE.forEachCentre * count)));
  const length = Math.sqrt(squaredLength(rowOf(sample, 0)));
  const centres = await firstCentres(multiply, sample, count);
  for (let round = 0; round < ROUNDS; round++) {
    const nearest = eachRow(await multiply(sample, centres, "b")).map(highest);
    for (const centre of new Set(nearest)) rowOf(centres, centre).fill(0);
    nearest.forEach((centre, row) => addTo(rowOf(centres, centre), rowOf(sample, row)));
    for (const centre of eachRow(centres)) normalize(centre, length);
  }
  const all = [...places, ...more];
  const products = zeros(all.length, centres.rows);
  for (let start = 0; start < all.length; start += ROWS_IN_STEP) {
    const own = await multiply(vectors.rows(all.slice(start, start + ROWS_IN_STEP)), centres, "b");
    products.data.set(own.data, start * centres.rows);
  }
  return products;
}

/** k-means++: a row is the likelier to be drawn the farther it is from those drawn so far. */
async function firstCentres(multiply: Multiply, sample: Matrix, count: number): Promise<Matrix> {
  const random = seededRandom(sample.rows, count);
  const most = squaredLength(rowOf(sample, 0));
  const distances = new Array<number>(sample.rows).fill(2 * most);
  const drawn: Float32Array[] = [];
  while (drawn.length < count) {
    let rest = random() * distances.reduce((sum, distance) => sum + distance, 0);
    const row = distances.findIndex((distance) => (rest -= distance) < 0);
    if (row < 0) break;
    drawn.push(rowOf(sample, row));
    const products = await multiply(sample, rowsOf(sample, row, row + 1), "b");
    products.data.forEach((product, at) => (distances[at] = Math.min(distances[at] ?? 0, Math.max(0, most - product))));
  }
  return stack(drawn);
}
