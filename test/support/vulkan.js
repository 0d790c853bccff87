import { existsSync } from "node:fs";

const driver = [process.env.TEST_VULKAN_DRIVER, "/usr/lib/chromium/vk_swiftshader_icd.json"].find(
  (path) => path && existsSync(path),
);

if (!driver && process.env.CI && process.platform === "linux") {
  throw new Error("CI needs a software Vulkan driver: install Debian's chromium, or set TEST_VULKAN_DRIVER.");
}

/** The environment in which the WebGPU provider runs on a software driver; undefined where there is none. */
export const softwareVulkan = driver && { VK_ICD_FILENAMES: driver, VK_DRIVER_FILES: driver };
