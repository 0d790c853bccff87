import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { fixture, folderWith, labelwright, readLines } from "../support/project";
import { line } from "../support/tags";

const stats = async (args, options) => (await labelwright(["stats", ...args, "--format", "json"], options)).records[0];

test("frequencies are those of the training code's labels, padding included", async () => {
  const expected = readLines(fixture("align/bert-cased.jsonl"));
  const counted = (key) =>
    expected
      .flatMap((record) => record[key])
      .reduce((counts, label) => ({ ...counts, [label]: (counts[label] ?? 0) + 1 }), {});
  const result = await stats([
    fixture("align/awkward.gector"),
    "--tokenizer",
    "google-bert/bert-base-cased",
    "--max-length",
    "56",
  ]);
  expect([result.labels, result.d_labels]).toEqual([counted("labels"), counted("d_labels")]);
});

test("99 all-$KEEP lines and one edit show before anyone trains", async () => {
  const cwd = folderWith({
    a: `${line("a b")}\n`.repeat(99) + line(`${"a ".repeat(20)}b/$REPLACE_c`),
    v: "$KEEP\n[UNK]\n[PAD]\n",
  });
  const args = ["a", "--start-token", "--vocab", "v", "--max-length", "16", "--exclude", "<PAD>", "$KEEP"];
  const result = await stats(args, { cwd });
  expect(result).toMatchObject({
    lines: 100,
    all_keep_lines: 99,
    edits: 1,
    lengths: { min: 5, p99: 5, max: 24 },
    vocabulary: { edits: 0, unknown: { $REPLACE_c: 1 } },
  });
  expect([result.labels, result.d_labels]).toEqual([{}, { $CORRECT: 311 }]);
  expect(result.lost_edits).toEqual([
    { max_length: 16, edits: 1, lines: 1 },
    { max_length: 24, edits: 0, lines: 0 },
  ]);
  expect((await labelwright(["stats", ...args], { cwd })).stdout).toMatch(/99 +99\.0% +lines are all \$KEEP/);
});

test("a vocabulary of the top tags is built in either format, read back, and never overwritten", async () => {
  const cwd = folderWith({
    a: line("a/$APPEND_x b/$REPLACE_y c/$REPLACE_y+$APPEND_z d/$REPLACE_y e/$APPEND_x f/$APPEND_rare"),
  });
  const run = (...args) => labelwright(args, { cwd });
  const labels = async (vocab) =>
    (await run("align", "a", "--start-token", "--max-length", "9", "--vocab", vocab)).records[0].labels;

  expect((await run("vocab", "a", "--size", "3")).stdout).toBe(
    "$KEEP\n$DELETE\n$REPLACE_y\n@@UNKNOWN@@\n@@PADDING@@\n",
  );
  await run("vocab", "a", "--size", "3", "--output", "g");
  expect(readFileSync(join(cwd, "g/d_tags.txt"), "utf8")).toBe("CORRECT\nINCORRECT\n@@UNKNOWN@@\n@@PADDING@@\n");
  expect(await labels("g")).toEqual([4, 0, 3, 2, 2, 2, 3, 3, 4]);

  await run("vocab", "a", "--size", "3", "--format", "gotutiyan", "--output", "c");
  expect(await labels("c/config.json")).toEqual([4, 1, 3, 2, 2, 2, 3, 0, 4]);
  expect(await run("vocab", "a", "--output", "g")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("exists already"),
  });
});
