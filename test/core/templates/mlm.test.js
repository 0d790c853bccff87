import fc from "fast-check";
import { expect, test } from "vitest";
import { seededRandom } from "../../../src/core/random";
import { maskTokens } from "../../../src/core/templates/mlm/masking";
import { recordOf } from "../../../src/core/tokens/record";
import { compileWith, templateOf } from "../../support/templates";
import { ROBERTA, tokenizer } from "../../support/tokenizers";

const mlm = templateOf("mlm", ROBERTA);
const [START, SEP, MASK] = [0, 2, 50264];

/** Five standard deviations of a binomial count. */
function expectShare(count, trials, chance) {
  expect(Math.abs(count - trials * chance)).toBeLessThanOrEqual(5 * Math.sqrt(trials * chance * (1 - chance)));
}

test("masking has the published proportions, and spares special tokens", async () => {
  const roberta = await tokenizer(ROBERTA);
  const specials = [0, 1, 2, 3, MASK];
  const original = Array.from({ length: 20_000 }, (_, at) => ({
    id: at % 4 === 0 ? specials[(at / 4) % 5] : 100 + at,
    piece: "",
  }));
  const property = fc.property(fc.nat(), fc.nat(), fc.constantFrom(0, 0.15, 0.5, 1), (seed, row, fraction) => {
    const { tokens, labels } = maskTokens(
      original,
      { tokenizer: roberta, maskId: MASK, fraction },
      seededRandom(seed, row),
    );
    const chosen = original.flatMap(({ id }, at) =>
      labels[at] === -100 ? [] : { id, label: labels[at], now: tokens[at].id },
    );
    expect(original.every((token, at) => labels[at] !== -100 || tokens[at] === token)).toBe(true);
    expect(chosen.every(({ id, label }) => label === id && !specials.includes(id))).toBe(true);
    const random = chosen.filter(({ id, now }) => now !== id && now !== MASK);
    expectShare(chosen.length, 15_000, fraction);
    expectShare(chosen.filter(({ now }) => now === MASK).length, chosen.length, 0.8);
    expectShare(random.length, chosen.length, 0.1);
    expectShare(random.filter(({ now }) => now < roberta.size / 2).length, random.length, 0.5);
  });
  fc.assert(property, { seed: 7, numRuns: 40 });
});

const ROWS = Array.from({ length: 200 }, (_, index) => ({
  a: `first ${index} `.repeat(5),
  b: `later ${index} `.repeat(5),
}));

test("a draw depends on the seed and the row's number alone", async () => {
  const labelsOf = async (seed, ...numbers) => {
    const { render } = await compileWith(mlm(`seed: ${seed}\nmasking_fraction: 0.5`, "{a}{b}"), [ROWS[0], ROWS[0]]);
    let record;
    for (const number of numbers) record = recordOf(await render(number));
    return record.source.labels.join();
  };
  expect(await labelsOf(1, 1, 2)).toBe(await labelsOf(1, 2));
  expect(new Set([await labelsOf(1, 1), await labelsOf(1, 2), await labelsOf(2, 1)]).size).toBe(3);
});

test("a pair's second half is its own target, or another row's source, by a fair coin", async () => {
  const { render } = await compileWith(mlm("layout: pair\nmasking_fraction: 0", "{a}{b}"), ROWS);
  let own = 0;
  for (const [index, { a, b }] of ROWS.entries()) {
    const { pair, pair_label: label } = recordOf(await render(index + 1));
    const [first, second] = pair.text.split("</s>");
    expect([first, label ? second === b : second !== a && ROWS.some((other) => other.a === second)]).toEqual([a, true]);
    expect([pair.input_ids[0], pair.input_ids.at(-1)]).toEqual([START, SEP]);
    expect(pair.pooling_mask).toEqual(pair.input_ids.map((_, at) => Number(at <= pair.input_ids.indexOf(SEP))));
    own += label;
  }
  expectShare(own, ROWS.length, 0.5);
});

test("a body is capped and halved by characters, and the cap is reported", async () => {
  const { render } = await compileWith(mlm("maximum_length: 5", "<{a}>"), [{ a: "😀😀😀😀😀" }]);
  expect(recordOf(await render(1))).toMatchObject({
    source: { text: "<😀" },
    target: { text: "😀😀😀" },
    dropped: [
      { sequence: "target", field: "a", text: "😀", reason: "past maximum_length 5" },
      { sequence: "target", field: null, text: ">" },
    ],
  });
});
