import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { expect, test } from "vitest";
import { root } from "../../scripts/lib/project.mjs";
import { asTrainingCode, fixture, folderWith, labelwright, readLines, tagged } from "../support/project";

test.each([
  ["roberta", "FacebookAI/roberta-base"],
  ["roberta-start-vocab", "FacebookAI/roberta-base", "--start-token", "--vocab", fixture("align/tags.txt")],
  ["bert-cased", "google-bert/bert-base-cased"],
  ["bert-uncased-start", "google-bert/bert-base-uncased", "--start-token"],
  ["xlm-r", "FacebookAI/xlm-roberta-base"],
  ["xlm-r-start", "FacebookAI/xlm-roberta-base", "--start-token"],
])("awkward words align as in the training code: %s", async (name, ...flags) => {
  const expected = readLines(fixture(`align/${name}.jsonl`));
  const { records, code } = await labelwright([
    "align",
    fixture("align/awkward.gector"),
    "--max-length",
    "56",
    "--tokenizer",
    ...flags,
  ]);
  expect(asTrainingCode(records, expected)).toEqual(expected);
  // The file has an empty word and a second delimiter, which training misreads.
  expect(code).toBe(1);
});

const LINE = tagged("$START/$KEEP café/$DELETE");

test("a half-typed line fails in its place, and the others go on", async () => {
  const { records, code, stderr } = await labelwright(["align", "-"], { input: `${LINE}\n\n${LINE} half\n${LINE}` });
  expect(records.map(({ line, error }) => [line, error])).toEqual([
    [1, undefined],
    [3, expect.stringContaining("`half` has no `SEPL|||SEPR`")],
    [4, undefined],
  ]);
  expect([code, stderr]).toEqual([1, expect.stringContaining(`-:3:${LINE.length + 2}:`)]);
});

test("a BOM, CRLF, UTF-16 and Windows-1252 give the clean file's records", async () => {
  const saved = `\uFEFF${LINE}\r\n`;
  const files = { clean: LINE, bom: saved, wide: Buffer.from(saved, "utf16le"), western: Buffer.from(LINE, "latin1") };
  const cwd = folderWith(files);
  const [clean, ...others] = await Promise.all(Object.keys(files).map((name) => labelwright(["align", name], { cwd })));
  expect(clean.records).toHaveLength(1);
  expect(others.map(({ stdout }) => stdout)).toEqual(others.map(() => clean.stdout));
  expect(others.at(-1).stderr).toContain("read as Windows-1252");
});

test("labelwright.json gives defaults, and flags win", async () => {
  const cwd = folderWith({ "a.gector": LINE, "labelwright.json": '{"max_length": 9, "start_token": true}' });
  const idsWith = async (...flags) =>
    (await labelwright(["align", "a.gector", ...flags], { cwd })).records[0].input_ids;
  expect(await idsWith()).toEqual([0, 50265, 26059, 2, 1, 1, 1, 1, 1]);
  expect(await idsWith("--max-length", "3", "--no-start-token")).toEqual([0, 68, 2]);
});

test.each([
  [["nothing.gector"], "Cannot read nothing.gector: there is no such file."],
  [["a.gector", "--max-length", "0"], "whole number from 1"],
  [["a.gector", "--vocab", "a.gector"], "no entry for unknown tags"],
  [["a.gector", "--tokenizer", "nobody/nothing"], "nobody/nothing is not in a folder or in the cache"],
])("what cannot run exits with 2: %j", async (args, message) => {
  const result = await labelwright(["align", ...args], {
    cwd: folderWith({ "a.gector": LINE }),
    env: { HF_HUB_OFFLINE: "1" },
  });
  expect(result).toMatchObject({ code: 2, stdout: "", stderr: expect.stringContaining(message) });
});

test("it ends quietly when its reader goes away", async () => {
  const cwd = folderWith({ "a.gector": `${LINE}\n`.repeat(20_000) });
  const child = spawn(process.execPath, [join(root, "dist/cli.js"), "align", "a.gector"], { cwd });
  let stderr = "";
  child.stderr.on("data", (text) => (stderr += text));
  child.stdout.once("data", () => child.stdout.destroy());
  expect([...(await once(child, "close")), stderr]).toEqual([0, null, ""]);
});
