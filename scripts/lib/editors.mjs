// Finds or fetches the programs that run the extension.

import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { findProgram, run, runNode } from "./project.mjs";

const CODE_SERVER_VERSION = "4.114.0";

/** Outside the checkout, so that every clone shares one download. */
const cache = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "labelwright");

/** @returns {Promise<string | undefined>} VS Code's executable, or nothing where it cannot be downloaded. */
export async function downloadVsCode() {
  const { downloadAndUnzipVSCode } = await import("@vscode/test-electron");
  mkdirSync(cache, { recursive: true });
  try {
    const path = await downloadAndUnzipVSCode({ cachePath: join(cache, "vscode"), timeout: 15_000 });
    // On macOS, VS Code has renamed the program that this version of the library looks for.
    return existsSync(path) ? path : join(dirname(path), "Code");
  } catch (error) {
    console.log(`VS Code cannot be downloaded (${error instanceof Error ? error.message : error}).`);
    return undefined;
  }
}

/** @returns {string | undefined} code-server, from the PATH or from conda-forge; nothing where neither has it. */
export function findCodeServer() {
  const prefix = join(cache, `code-server-${CODE_SERVER_VERSION}`);
  const complete = join(prefix, "installed");
  if (!existsSync(complete)) {
    const [own, conda] = [findProgram("code-server"), findProgram("micromamba", "mamba", "conda")];
    if (own || !conda || process.platform === "win32") return own;
    console.log("Installing code-server from conda-forge. This happens once.");
    rmSync(prefix, { recursive: true, force: true });
    run(conda, [
      "create",
      "-y",
      "-q",
      "-p",
      prefix,
      "--override-channels",
      "-c",
      "conda-forge",
      `code-server=${CODE_SERVER_VERSION}`,
    ]);
    writeFileSync(complete, "");
  }
  return join(prefix, "bin", "code-server");
}

/** @returns {Promise<string>} A browser for Playwright: the user's, Playwright's own, or, for root, Debian's. */
export async function findBrowser() {
  const installed = () => findProgram("chromium", "chromium-browser", "google-chrome");
  const own = installed();
  if (own) return own;
  const { chromium } = await import("@playwright/test");
  try {
    if (!existsSync(chromium.executablePath())) runNode("node_modules/@playwright/test/cli.js", "install", "chromium");
  } catch (error) {
    if (process.getuid?.() !== 0 || !findProgram("apt-get"))
      throw new Error("Install Chromium: the editor tests need it.", { cause: error });
    run("apt-get", ["update", "-qq"]);
    run("apt-get", ["install", "-y", "-qq", "chromium", "libvulkan1"]);
  }
  return installed() ?? chromium.executablePath();
}

export const NO_EDITOR = "No editor was found. Install VS Code with its `code` command, or code-server, or micromamba.";
