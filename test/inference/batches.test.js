import { expect, test } from "vitest";
import { Batches } from "../../src/inference/batches";
import { cannot } from "../../src/inference/onnx/session";

const costOf = (batch) => batch.length * Math.max(...batch);
const LENGTHS = Array.from({ length: 300 }, (_, index) => 1 + ((index * 37) % 90));

function device(room, message = "CUDA failure 2: out of memory") {
  const batches = [];
  const work = async (batch) => {
    if (costOf(batch) > room) cannot("cuda", "run")(new Error(message));
    batches.push(batch);
    return batch.map((length) => -length);
  };
  return { batches, run: () => new Batches({}, { name: "cuda" }, costOf).run(LENGTHS, work) };
}

test("rows are batched by length, and come back in their own order", async () => {
  const { batches, run } = device(Infinity);
  expect(await run()).toEqual(LENGTHS.map((length) => -length));
  expect(batches.flat()).toEqual(LENGTHS.toSorted((a, b) => b - a));
  expect(batches.length).toBeLessThan(4);
});

test("a batch is halved until it fits the memory", async () => {
  const { batches, run } = device(1000);
  expect(await run()).toEqual(LENGTHS.map((length) => -length));
  expect(costOf(batches[0])).toBeGreaterThan(500);
});

test("one row that does not fit, and any other failure, is raised", async () => {
  await expect(device(50).run()).rejects.toThrow("out of memory");
  await expect(device(1000, "an illegal instruction").run()).rejects.toThrow("illegal instruction");
});
