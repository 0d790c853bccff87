import { cpSync, readFileSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadT5 } from "../../src/inference/t5/model";
import { openModelFiles } from "../../src/platform/hub/model-files";
import { fixture, folderWith } from "../support/project";
import { downloads } from "../support/tokenizers";
import { softwareVulkan } from "../support/vulkan";

const expected = JSON.parse(readFileSync(fixture("t5/expected.json"), "utf8"));
const labels = expected.labels.map((ids) => ({ name: ids.join(), ids }));
const load = async (folder, device = "cpu") => loadT5(await openModelFiles(folder, ".", downloads), device);

Object.assign(process.env, softwareVulkan);

const cases = Object.keys(expected.probabilities).flatMap((name) => ["cpu", "webgpu"].map((device) => [name, device]));

test.for(cases)("one pass over the trie gives PyTorch's probabilities: %s on %s", async ([name, device], { skip }) => {
  skip(device === "webgpu" && !softwareVulkan, "There is no software Vulkan driver.");
  const model = await load(fixture(`t5/${name}`), device);
  const scorer = model.scorerFor(labels);
  const together = await scorer.score(expected.inputs);
  const alone = (await Promise.all(expected.inputs.map((ids) => scorer.score([ids])))).flat();
  await model.release();
  const close = expected.probabilities[name].map((row) => row.map((value) => expect.closeTo(value, 4)));
  expect(together.map(({ probabilities }) => probabilities)).toEqual(close);
  expect(alone.map(({ probabilities }) => probabilities)).toEqual(close);
});

const editConfig = (change) => (folder) => {
  const path = join(folder, "config.json");
  writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path, "utf8")), ...change }));
};

test.each([
  ["is cut short", (folder) => truncateSync(join(folder, "model.safetensors"), 9000)],
  ["Git LFS pointer", (folder) => writeFileSync(join(folder, "model.safetensors"), "version https://example.invalid")],
  ["Classification needs a T5", editConfig({ model_type: "bert" })],
  ["where config.json implies", editConfig({ d_ff: 13 })],
  ["has no tensor encoder.block.2", editConfig({ num_layers: 3 })],
])("a checkpoint that cannot run says why: %s", async (cause, damage) => {
  const folder = folderWith();
  cpSync(fixture("t5/relu-tied"), folder, { recursive: true });
  damage(folder);
  await expect(load(folder)).rejects.toThrow(cause);
});
