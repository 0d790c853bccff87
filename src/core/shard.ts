/** Every `count`th record. Shard `count` and shard 0 are the same, so they can be numbered from either. */
export interface Shard {
  readonly index: number;
  readonly count: number;
}

/** `number` is a row's or a line's, from 1. */
export function isInShard(number: number, shard: Shard | undefined): boolean {
  return !shard || number % shard.count === shard.index % shard.count;
}

/** How many of the first `total` records it has. */
export function sizeOfShard(total: number, shard: Shard | undefined): number {
  return shard ? Math.floor((total + shard.count - (shard.index || shard.count)) / shard.count) : total;
}
