import { expect, test } from "vitest";
import { Aligner, alignmentTokenizerOptions } from "../../../src/core/gector/align";
import { looksLikeTagFile } from "../../../src/core/gector/line";
import { tagged } from "../../support/project";
import { BERT, GPT2, tokenizer } from "../../support/tokenizers";

async function align(line, maxLength) {
  const [input] = await new Aligner(await tokenizer(BERT, alignmentTokenizerOptions(true)), maxLength).align([
    tagged(line),
  ]);
  return input;
}

test("a tag is lost only when its word's first subword is cut", async () => {
  const { problems, sequences } = await align("$START/$KEEP tecnologies/$DELETE kept/$KEEP lost/$DELETE", 4);
  expect(sequences[0].tracks.labels).toEqual(["<PAD>", "$KEEP", "$DELETE", "<PAD>"]);
  expect(problems.map(({ message }) => message)).toEqual([
    expect.stringMatching(
      /^Word 3 `lost` starts at position \d+, past max_length 4, so its tag `\$DELETE` is never trained on\.$/,
    ),
  ]);
});

test("a word with no subword loses its tag", async () => {
  const { problems } = await align("$START/$KEEP \u200b/$DELETE", 8);
  expect(problems).toMatchObject([{ code: "word-without-subwords", message: expect.stringContaining("‹U+200B›") }]);
});

test("settings that training would crash on are named", async () => {
  await expect(align("a/$KEEP", 2)).rejects.toThrow("max_length 2 leaves no room");
  const gpt2 = await tokenizer(GPT2);
  expect(() => new Aligner(gpt2, 8)).toThrow("has no padding token");
});

test("a tag file is told from prose about one", () => {
  expect(looksLikeTagFile(tagged("\n$START/$KEEP a/$KEEP half"))).toBe(true);
  expect(looksLikeTagFile(tagged("An item looks like word/$KEEP in these files."))).toBe(false);
});
