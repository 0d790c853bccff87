import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Failure } from "../../src/core/problems";
import { placeModel } from "../../src/inference/devices";

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

/** Devices as `[answer, milliseconds]`; any other does not load. */
async function place(choice, devices, candidates) {
  const released = [];
  const open = async (name) => {
    if (!devices[name]) throw new Failure(`No ${name}.`);
    const [answer, milliseconds] = devices[name];
    return {
      run: async () => (vi.advanceTimersByTime(milliseconds), Float32Array.of(answer)),
      release: async () => released.push(name),
    };
  };
  return { ...(await placeModel(choice, open, {}, candidates, () => {})).device, released };
}

test("auto takes the first GPU that loads, agrees with the CPU and is faster", async () => {
  expect(await place("auto", { cpu: [1, 50], webgpu: [1.001, 5] }, ["cuda", "webgpu"])).toMatchObject({
    name: "webgpu",
    released: ["cpu"],
  });
});

test("auto falls back to the CPU, and says why", async () => {
  expect(await place("auto", { cpu: [1, 50], dml: [NaN, 5], webgpu: [1, 900] }, ["cuda", "dml", "webgpu"])).toEqual({
    name: "cpu",
    reason: "No cuda. The device dml does not give the CPU's answers. The device webgpu is slower than the CPU.",
    released: ["dml", "webgpu"],
  });
});

test("a device that is asked for by name fails rather than fall back", async () => {
  await expect(place("cuda", { cpu: [1, 50] }, [])).rejects.toThrow("No cuda.");
});
