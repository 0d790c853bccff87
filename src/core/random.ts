/**
 * Numbers from 0 up to 1 that depend on the given whole numbers alone, so that a row's draw is the same in every run,
 * in any order of rows. It is a Weyl sequence put through MurmurHash3's finalizer.
 */
export function seededRandom(...seeds: number[]): () => number {
  const scramble = (value: number): number => {
    const once = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
    const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
    return (twice ^ (twice >>> 16)) >>> 0;
  };
  const STEP = 0x9e3779b9;
  let state = seeds.reduce((mixed, seed) => scramble((mixed ^ seed) + STEP), 0);
  return () => scramble((state = (state + STEP) >>> 0)) / 2 ** 32;
}
