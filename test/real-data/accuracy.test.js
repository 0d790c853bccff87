// The accuracy that the docs promise, on the cases that are quick enough. `bench/accuracy.mjs` has them all.

import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { labelwright } from "../support/project";
import { shared } from "./shared.mjs";

const intent = (path) => shared(`data/intent/${path}`);
const evaluate = async (flags, options) =>
  (await labelwright(["evaluate", ...flags, "--format", "json"], options)).records[0];

test("BANKING77 with ten examples a label is accurate and calibrated", async () => {
  const figures = await evaluate([intent("banking77/test.csv"), "--examples", intent("banking77/train-10shot.csv")]);
  expect(figures.rows).toBe(3080);
  expect(figures.accuracy).toBeGreaterThanOrEqual(0.852);
  expect(figures.expected_calibration_error).toBeLessThan(0.05);
});

test.each([
  ["snips/test.tsv", 0.9],
  ["banking77/test.csv", 0.62],
])("%s is classified from the labels' names alone", async (path, least) => {
  expect((await evaluate([intent(path)])).accuracy).toBeGreaterThanOrEqual(least);
});

test("BANKING77's label list leaves no room for a query, so each row gets a shortlist", async () => {
  const lines = readFileSync(intent("banking77/test.csv"), "utf8").split("\n");
  const input = lines.filter((line, at) => at % 40 === 0 && /^[^"]+,\w+\r?$/.test(line)).join("\n");
  const { code, records, stderr } = await labelwright(
    ["classify", shared("templates/banking77.lwprompt"), "--data", "-"],
    { input },
  );
  expect([code, stderr]).toEqual([0, expect.stringContaining("would never see the query")]);
  expect(new Set(records.map(({ shortlist }) => shortlist.length))).toEqual(new Set([5]));
});
