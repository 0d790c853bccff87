// The extension and the command line as files to install. Each has the addons of one platform, and is made on any.

import { copyFileSync, cpSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { copyPackages, THIS_TARGET } from "./packages.mjs";
import { findProgram, root, run } from "./project.mjs";

export const RELEASE = join(root, "out", "release");
/** A copy of this platform's. */
export const VSIX = join(root, "labelwright.vsix");

const SHIPPED = ["dist", "examples", "media", "syntaxes", "README.md", "LICENSE", ".vscodeignore", ".npmignore"];
const NOT_SHIPPED = /\.map$|[\\/]dist[\\/]node_modules[\\/](tokenizers|onnxruntime-node)$/;
const manifest = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));

/**
 * @param {string} target
 * @param {(folder: string) => void} pack
 */
function staged(target, pack) {
  const folder = join(root, "out", "stage");
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(RELEASE, { recursive: true });
  for (const name of SHIPPED)
    cpSync(join(root, name), join(folder, name), { recursive: true, filter: (path) => !NOT_SHIPPED.test(path) });
  copyPackages(join(folder, "dist"), target);
  const [os, cpu] = target.split("-");
  const forUsers = {
    ...manifest,
    os: [os],
    cpu: [cpu],
    scripts: undefined,
    allowScripts: undefined,
    devDependencies: undefined,
  };
  writeFileSync(join(folder, "package.json"), JSON.stringify(forUsers, null, 2));
  pack(folder);
  rmSync(folder, { recursive: true, force: true });
}

/** The Marketplace shows no picture from the package itself, so where the repository is known they come from there. */
function linkFlags() {
  const { GITHUB_SERVER_URL: server, GITHUB_REPOSITORY: repository, GITHUB_SHA: commit } = process.env;
  if (!server || !repository || !commit) return ["--no-rewrite-relative-links"];
  const base = (/** @type {string} */ view) => `${server}/${repository}/${view}/${commit}`;
  return ["--baseContentUrl", base("blob"), "--baseImagesUrl", base("raw")];
}

/** @returns {string} Its path. */
export function packExtension(target = THIS_TARGET) {
  const path = join(RELEASE, `labelwright-${target}.vsix`);
  const flags = ["--no-dependencies", "--allow-missing-repository", ...linkFlags(), "--target", target, "--out", path];
  const vsce = join(root, "node_modules", "@vscode", "vsce", "vsce");
  staged(target, (cwd) =>
    run(process.execPath, [vsce, "package", ...flags], { cwd, stdio: ["ignore", "ignore", "inherit"] }),
  );
  if (target === THIS_TARGET) copyFileSync(path, VSIX);
  return path;
}

/** @returns {string} Its path. */
export function packCommandLine(target = THIS_TARGET) {
  const path = join(RELEASE, `labelwright-${target}.tgz`);
  staged(target, (cwd) => {
    run(findProgram("npm") ?? "npm", ["pack", "--silent"], { cwd, stdio: ["ignore", "ignore", "inherit"] });
    renameSync(join(cwd, `${manifest.name}-${manifest.version}.tgz`), path);
  });
  return path;
}
