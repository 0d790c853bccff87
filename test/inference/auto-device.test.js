import { expect, test, vi } from "vitest";
import { loadT5 } from "../../src/inference/t5/model";
import { openModelFiles } from "../../src/platform/hub/model-files";
import { fixture } from "../support/project";
import { downloads } from "../support/tokenizers";
import { softwareVulkan } from "../support/vulkan";

vi.mock("node:fs", async (original) => {
  const fs = await original();
  return { ...fs, existsSync: (path) => path === "/dev/nvidiactl" || fs.existsSync(path) };
});

test.skipIf(!softwareVulkan)(
  "with a GPU's device node, auto tries the real providers, and passes over a software adapter",
  async () => {
    Object.assign(process.env, softwareVulkan);
    const model = await loadT5(await openModelFiles(fixture("t5/relu-tied"), ".", downloads), "auto");
    await model.release();
    expect(model.device).toEqual({
      name: "cpu",
      reason: expect.stringMatching(
        /^The device cuda cannot load the model: .* The device webgpu is slower than the CPU\.$/,
      ),
    });
  },
);
