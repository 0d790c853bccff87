import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { openModelFiles } from "../../src/platform/hub/model-files";
import { folderWith } from "../support/project";
import { BERT, downloads, GPT2, ROBERTA, SMOLLM, T5, tokenizer } from "../support/tokenizers";

const TEXTS = ["Naïve café ﬁsh  😀 日本語\n", " it's </s> <extra_id_0> [MASK] <|endoftext|> <s>", ""];

async function folderFrom(name, files) {
  const paths = await (await openModelFiles(name, ".", downloads)).fetch(files);
  return folderWith(Object.fromEntries([...paths].map(([file, path]) => [file, readFileSync(path)])));
}

test.each([
  [BERT, ["vocab.txt", "tokenizer_config.json"]],
  [ROBERTA, ["vocab.json", "merges.txt"]],
  [GPT2, ["vocab.json", "merges.txt", "config.json"]],
  [T5, ["spiece.model", "tokenizer_config.json"]],
  [ROBERTA, ["tokenizer.json"]],
])("a folder of %s with only %j gives the same ids", async (name, files) => {
  const [whole, partial] = [await tokenizer(name), await tokenizer(await folderFrom(name, files))];
  expect(await partial.encodeIds(TEXTS)).toEqual(await whole.encodeIds(TEXTS));
  expect([partial.frame, partial.padId]).toEqual([whole.frame, whole.padId]);
  const [ids] = await whole.encodeIds(["Naïve cafés, unsalted"]);
  expect(await partial.decode(ids)).toBe(await whole.decode(ids));
});

test("truncation and padding that were saved with a tokenizer are switched off", async () => {
  const saved = JSON.parse(readFileSync(`${await folderFrom(BERT, ["tokenizer.json"])}/tokenizer.json`, "utf8"));
  saved.truncation = { direction: "Right", max_length: 3, strategy: "LongestFirst", stride: 0 };
  saved.padding = { strategy: { Fixed: 9 }, direction: "Right", pad_id: 0, pad_type_id: 0, pad_token: "[PAD]" };
  const loaded = await tokenizer(folderWith({ "tokenizer.json": JSON.stringify(saved) }));
  expect((await loaded.encode("a b c d e")).ids).toHaveLength(5);
});

test("spans count UTF-16 units, and cover the spaces", async () => {
  const text = "😀😀  end";
  const { spans } = await (await tokenizer(ROBERTA)).encode(text);
  expect(spans.map(({ start, end }) => text.slice(start, end))).toEqual(["😀", "😀", "😀", "😀", " ", " end"]);
});

test("a folder with no tokenizer, or a damaged one, says so", async () => {
  await expect(tokenizer(folderWith())).rejects.toThrow("has no tokenizer");
  await expect(tokenizer(folderWith({ "tokenizer.json": '{"model' }))).rejects.toThrow("tokenizer.json is damaged");
  await expect(tokenizer(folderWith({ "tokenizer.json": '{"model": {}}' }))).rejects.toThrow("cannot be loaded");
});

const PIECES = [
  ..."aZ7 .,'\n\t\u00a0\u0085\u00a8\u0301\u200b\u3000▁😀日é",
  "  ",
  " the",
  "'re",
  "ﬁ",
  "<mask>",
  "</s>",
  "[SEP]",
  "<|endoftext|>",
];

test.each([GPT2, ROBERTA, BERT, T5, SMOLLM, "FacebookAI/xlm-roberta-base"])(
  "remembered words give the ids of the whole text: %s",
  async (name) => {
    const loaded = await tokenizer(name);
    const texts = fc.array(fc.constantFrom(...PIECES), { maxLength: 30, size: "max" }).map((pieces) => pieces.join(""));
    const property = fc.asyncProperty(texts, async (text) => {
      expect((await loaded.encode(text)).ids).toEqual((await loaded.encodeIds([text]))[0]);
    });
    await fc.assert(property, { seed: 4, numRuns: Number(process.env.RUNS ?? 500) });
  },
);
