import fc from "fast-check";
import { expect, test } from "vitest";
import { parseFormatString } from "../../../src/core/python/format-string";
import { fill } from "../../../src/core/templates/fill";
import { shortenToFit } from "../../../src/core/templates/query/shorten";
import { BERT, GPT2, ROBERTA, T5, tokenizer } from "../../support/tokenizers";

const formatOf = (text) => parseFormatString(text, (span) => span).parts;

/** The training code's loop, with nothing skipped. */
async function plainLoop({ format, cells, separator, length, tokenizer }) {
  for (let value = cells.get("q"); ;) {
    const [ids] = await tokenizer.encodeIds([fill(format, new Map([["q", value]])).text]);
    if (ids.length <= length || value === "") return value;
    const at = separator ? value.lastIndexOf(separator) : -1;
    value = at >= 0 ? value.slice(0, at) : [...value].slice(0, -1).join("");
  }
}

const PIECES = [
  ..."ab .,'\n\t7😀日é\u0301\u200b",
  " the",
  "  ",
  "\n\n",
  "'re",
  "ing",
  "international",
  "<|endoftext|>",
  "<|end",
  "<mask>",
  "</s>",
  "[SEP]",
  "x".repeat(60),
];
const FORMATS = [
  "{q}",
  "Q: {q}\n\nTL;DR: and then a few more words follow",
  "{q}oftext|> one two",
  "un{q}ing {q} <mask>",
  "{q!r} end",
  "{q:.40}|{q:>90}",
];

test.each([GPT2, ROBERTA, BERT, T5])("skipping steps stops where the plain loop stops: %s", async (name) => {
  const job = fc.record({
    format: fc.constantFrom(...FORMATS).map(formatOf),
    cells: fc
      .array(fc.constantFrom(...PIECES), { maxLength: 60, size: "max" })
      .map((pieces) => new Map([["q", pieces.join("")]])),
    separator: fc.constantFrom(undefined, undefined, "\n", " ", "\n\n"),
    length: fc.integer({ min: 1, max: 60 }),
    measuresUncut: fc.boolean(),
  });
  const loaded = await tokenizer(name);
  const property = fc.asyncProperty(job, async (settings) => {
    const whole = { ...settings, column: "q", tokenizer: loaded };
    expect((await shortenToFit(whole)).fitted.value).toBe(await plainLoop(whole));
  });
  await fc.assert(property, { seed: 2, numRuns: Number(process.env.RUNS ?? 100) });
});

test("a shorter text can have more tokens, and the first step that fits is still found", async () => {
  const gpt2 = await tokenizer(GPT2);
  const counts = (await gpt2.encodeIds([" international", " internationa"])).map(({ length }) => length);
  expect(counts[1]).toBeGreaterThan(counts[0]);
  const cells = new Map([["q", `${" international".repeat(40)} and more`]]);
  for (const length of [1, 3, 12]) {
    const job = { format: formatOf("{q}"), cells, column: "q", length, tokenizer: gpt2 };
    expect((await shortenToFit(job)).fitted.value).toBe(await plainLoop(job));
  }
});

test("a long field is not tokenized once for each character", async () => {
  const gpt2 = await tokenizer(GPT2);
  let calls = 0;
  const counting = { ...gpt2, encode: (text) => (calls++, gpt2.encode(text)) };
  const cells = new Map([["q", "A plain sentence of a few words. ".repeat(3000)]]);
  const { fitted } = await shortenToFit({
    format: formatOf("{q}\nTL;DR:"),
    cells,
    column: "q",
    length: 200,
    tokenizer: counting,
  });
  expect(fitted.encoding.ids).toHaveLength(200);
  expect(calls).toBeLessThan(100);
});
