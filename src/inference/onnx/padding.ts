import { HIDDEN, type Feed } from "./session";

/** Rows of ids filled up to the longest, and the attention bias that hides what was added. */
export function padded(inputs: readonly (readonly number[])[]): { ids: Feed; bias: Feed; length: number } {
  const rows = inputs.length;
  const length = Math.max(...inputs.map((ids) => ids.length));
  const ids = new Int32Array(rows * length);
  const bias = new Float32Array(rows * length);
  inputs.forEach((own, row) => {
    ids.set(own, row * length);
    bias.fill(HIDDEN, row * length + own.length, (row + 1) * length);
  });
  return { ids: { data: ids, shape: [rows, length] }, bias: { data: bias, shape: [rows, 1, 1, length] }, length };
}

/** A batch of the usual size, of arbitrary tokens, to try a device with. */
export function arbitraryInputs(vocabularySize: number, length = 64): number[][] {
  return Array.from({ length: 8 }, (_, row) =>
    Array.from({ length: Math.max(1, length - row) }, (_, at) => ((row * length + at) * 7919 + 13) % vocabularySize),
  );
}
