// Hugging Face's `datasets` loads each export. PYTHON names an interpreter that has it.

import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { exportedOf, withoutProse } from "../support/exports";
import { folderWith, labelwright, parseLines } from "../support/project";
import { shared } from "./shared.mjs";

const LOAD = `
import datasets, json, sys
for row in datasets.load_dataset(sys.argv[1], data_files=sys.argv[2], split="train", cache_dir="cache"):
    print(json.dumps(row))`;

const { PYTHON } = process.env;
const tags = shared("data/gector/jfleg/dev.gector");
const cases = [
  ["align", tags],
  ["align", tags, "--start-token", "--vocab", shared("data/gector/vocab/labels.txt")],
  ...readdirSync(shared("templates"))
    .filter((name) => name.endsWith(".lwprompt"))
    .map((name) => ["render", shared(`templates/${name}`)]),
];

test.skipIf(!PYTHON).each(cases)("the export equals %s %s (needs PYTHON)", async (command, ...flags) => {
  const cwd = folderWith();
  const expected = exportedOf((await labelwright([command, ...flags])).records);
  for (const [format, name] of [
    ["json", "a.jsonl"],
    ["parquet", "a.parquet"],
  ]) {
    const { code } = await labelwright(["export", ...flags, "-o", name], { cwd });
    expect(code === 2).toBe(expected.length === 0);
    if (expected.length === 0) continue;
    const env = { ...process.env, HF_HUB_OFFLINE: "1" };
    const loaded = execFileSync(PYTHON, ["-c", LOAD, format, name], { cwd, env, maxBuffer: 1e9, stdio: "pipe" });
    expect(parseLines(loaded.toString()).map(withoutProse)).toEqual(expected);
  }
});
