// Features without a model: a text such as `c7 215` lies in a cloud around the corner of its label, `c7`.

import { normalize } from "../../src/core/learner/matrix";
import { hashOf, seededRandom } from "../../src/core/random";

const WIDTH = 24;

function draw(seed, size) {
  const random = seededRandom(hashOf(seed));
  return Float32Array.from({ length: WIDTH }, () => size * (random() - 0.5));
}

export async function describe(texts) {
  return texts.map((text) => {
    const noise = draw(`noise ${text}`, 0.5);
    return normalize(
      draw(text.split(" ")[0], 1).map((value, at) => value + noise[at]),
      1.4,
    );
  });
}

export const cloudOf = (text) => text.split(" ")[0];
export const cloudTexts = (count, clouds) => Array.from({ length: count }, (_, at) => `c${at % clouds} ${at}`);

/** From `[text, ...labels]` for each. */
export const rowsOf = (rows) => rows.map(([text, ...labels], at) => ({ number: at + 1, line: at + 2, text, labels }));
