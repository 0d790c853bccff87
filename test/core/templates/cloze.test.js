import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { previewOf } from "../../../src/core/tokens/preview";
import { recordOf } from "../../../src/core/tokens/record";
import { fixture } from "../../support/project";
import { renderFirst, templateOf } from "../../support/templates";
import { BERT } from "../../support/tokenizers";

const cloze = templateOf("cloze", BERT);
// The first line is the row. It is kept as text, because `1.0` must stay a decimal number.
const [row, ...cases] = readFileSync(process.env.CLOZE_CASES ?? fixture("cloze/paddlenlp.jsonl"), "utf8")
  .trimEnd()
  .split("\n");

test.each(cases.map((line) => JSON.parse(line)))(
  "as in PaddleNLP: $body $settings",
  async ({ settings: { tokenizer, ...others }, body, expected }) => {
    const settings = Object.entries(others).map(([key, value]) => `${key}: ${value}`);
    const { input } = await renderFirst(templateOf("cloze", tokenizer)(settings.join("\n"), `${body}\n`), [row]);
    const record = input ? recordOf(input) : { refused: true };
    const outputs = Object.keys(record).filter((key) => key !== "text" && key !== "dropped");
    const keys = expected.error || !expected.input_ids ? Object.keys(expected) : outputs;
    expect(Object.fromEntries(keys.map((key) => [key, key === "error" ? Boolean(record.error) : record[key]]))).toEqual(
      expected,
    );
  },
);

test("cutting from the left keeps each block's end, and the fixed blocks", async () => {
  const { input } = await renderFirst(
    cloze("max_length: 7\ntruncation_side: left", "{'text': 'a'}{'mask'}{'text': 'b'}"),
    [{ a: "one two three four", b: "five six seven" }],
  );
  const runs = previewOf(input.sequences[0]).runs.map(({ type, text }) => (type === "dropped" ? `~${text}~` : text));
  expect(runs).toEqual(["[CLS]", "~one two~", "three", " four", "[MASK]", "~five~", "six", " seven", "[SEP]"]);
});

test("options come from a file of that name, blank lines included", async () => {
  const { input } = await renderFirst(cloze("", "{'options': 'o.txt', 'add_omask': True}{'text': 'a'}"), [{ a: "x" }], {
    "o.txt": " yes \r\n\r\nno\r\n",
  });
  expect(recordOf(input).parts[0].text).toBe("[O-MASK]yes[O-MASK][O-MASK]no");
});

test("split_special_tokens splits the row's markers and keeps the template's", async () => {
  const { input } = await renderFirst(cloze("split_special_tokens: true", "{'text': 'a'}{'mask'}"), [{ a: "[MASK]" }]);
  expect(input.sequences[0].tokens.map(({ piece }) => piece).join(" ")).toBe("[CLS] [ MA ##S ##K ] [MASK] [SEP]");
});
