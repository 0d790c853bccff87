import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { fixture, labelwright } from "./project";

export async function expectPyTorchFillings(name) {
  const { records } = await labelwright(["fill", fixture(`cloze/${name}.lwprompt`), "--device", "cpu"]);
  const expected = JSON.parse(readFileSync(fixture(`cloze/${name}.filled.json`), "utf8"));
  const close = ([key, score]) => [key, expect.closeTo(score, 4)];
  expect(records.map(({ masks }) => masks.map(({ top }) => top.map(({ id, score }) => [id, score])))).toEqual(
    expected.map(({ top }) => top.map((words) => words.map(close))),
  );
  expect(records.map(({ labels }) => Object.fromEntries(labels.map(({ label, score }) => [label, score])))).toEqual(
    expected.map(({ labels }) => Object.fromEntries(Object.entries(labels).map(close))),
  );
}
