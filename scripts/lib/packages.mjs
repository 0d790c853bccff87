// Packages that the bundles leave out, and find in dist/node_modules wherever they are installed.

import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { root } from "./project.mjs";

/** ONNX Runtime has no build for darwin-x64, where all but the models works. */
export const TARGETS = ["linux-x64", "linux-arm64", "win32-x64", "win32-arm64", "darwin-x64", "darwin-arm64"];
export const THIS_TARGET = `${process.platform}-${process.arch}`;

/** Copied as they are. iconv-lite then reads its tables only for an encoding that needs one. */
export const COPIED = ["tokenizers", "onnxruntime-node", "onnxruntime-common", "iconv-lite", "safer-buffer"];

/**
 * @param {string} dist
 * @param {string} target
 */
export function copyPackages(dist, target) {
  const copy = (/** @type {string} */ name, /** @type {RegExp} */ wanted) => copyPackage(dist, name, wanted);
  copy("tokenizers", new RegExp(`^index\\.js$|\\.${target}(-\\w+)?\\.node$`));
  // The library for macOS is there under two names, and the addon loads the one without the full version.
  copy(
    "onnxruntime-node",
    new RegExp(`^dist/.*\\.js$|^bin/[^/]+/${target.replace("-", "/")}/(?!.*\\d\\.\\d+\\.dylib)`),
  );
  copy("onnxruntime-common", /^dist\/cjs\/.*\.(js|json)$/);
  copy("iconv-lite", /^(lib|encodings)\/.*\.(js|json)$/);
  copy("safer-buffer", /^safer\.js$/);
}

/**
 * @param {string} dist
 * @param {string} name
 * @param {RegExp} wanted
 */
function copyPackage(dist, name, wanted) {
  const folder = join(root, "node_modules", name);
  for (const entry of readdirSync(folder, { recursive: true, withFileTypes: true })) {
    const path = relative(folder, join(entry.parentPath, entry.name)).replaceAll("\\", "/");
    if (!entry.isFile() || !(wanted.test(path) || path === "package.json")) continue;
    const target = join(dist, "node_modules", name, path);
    // Windows cannot replace an addon that an open editor has loaded.
    if (existsSync(target) && readFileSync(target).equals(readFileSync(join(folder, path)))) continue;
    mkdirSync(dirname(target), { recursive: true });
    copyFileSync(join(folder, path), target);
  }
}
