import { groupBy } from "../group";
import { seededRandom } from "../random";

/** At most `most` of the items, drawn from all over and the same each time, in their order. */
export function spread<Item>(items: readonly Item[], most: number): Item[] {
  const isTaken = sampler(items.length, most);
  return items.filter(isTaken);
}

/** Says of each of `total` items in turn whether it is one of `most`. An even step could keep time with the labels. */
export function sampler(total: number, most: number): () => boolean {
  const random = seededRandom(total);
  let [left, wanted] = [total, most];
  return () => random() * left-- < wanted && wanted-- > 0;
}

/** One item of each group, then a second of each, and so on: however few are taken, every group is among them. */
export function inTurns<Item>(items: readonly Item[], groupOf: (item: Item) => unknown): Item[] {
  return [...groupBy(items, groupOf).values()]
    .flatMap((group) => group.map((item, turn) => ({ item, turn })))
    .sort((a, b) => a.turn - b.turn)
    .map(({ item }) => item);
}
