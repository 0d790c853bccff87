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

/** FNV-1a, with a last mixing that makes its high bits the best. It has 32 bits and a sign. */
export function hashOf(text: string, start = 0, end = text.length): number {
  let hash = 0x811c9dc5;
  for (let at = start; at < end; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return Math.imul(hash ^ (hash >>> 15), 0x85ebca6b);
}
