import { spawnSync } from "node:child_process";
import { existsSync, statSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));

/**
 * Runs a program in the project's folder, and throws if it fails.
 * @param {string} command
 * @param {string[]} args
 * @param {import("node:child_process").SpawnSyncOptions} [options]
 */
export function run(command, args, options = {}) {
  // On Windows, npm and code are batch files, which only a shell can start.
  const shell = /\.(cmd|bat)$/i.test(command);
  const quote = (/** @type {string} */ word) => (shell ? `"${word}"` : word);
  const { status, error } = spawnSync(quote(command), args.map(quote), {
    cwd: root,
    stdio: "inherit",
    shell,
    ...options,
  });
  if (status !== 0) throw new Error(`${[command, ...args].join(" ")} failed${error ? `: ${error.message}` : "."}`);
}

/**
 * Runs a script of the project or of one of its packages.
 * @param {string} script
 * @param {string[]} args
 */
export function runNode(script, ...args) {
  run(process.execPath, [join(root, script), ...args]);
}

/**
 * The first of these programs that is on the PATH.
 * @param {string[]} names
 * @returns {string | undefined}
 */
export function findProgram(...names) {
  const endings = process.platform === "win32" ? [".exe", ".cmd", ".bat"] : [""];
  const folders = (process.env.PATH ?? "").split(delimiter).filter(Boolean);
  const paths = names.flatMap((name) =>
    folders.flatMap((folder) => endings.map((ending) => join(folder, name + ending))),
  );
  return paths.find((path) => statSync(path, { throwIfNoEntry: false })?.isFile());
}

/** Installs the packages if they are missing or out of date, and builds. It needs no package itself. */
export function setUp() {
  const installed = join(root, "node_modules", ".package-lock.json");
  const isCurrent =
    existsSync(installed) && statSync(installed).mtimeMs >= statSync(join(root, "package-lock.json")).mtimeMs;
  // `npm ci` builds too, through `prepare`.
  if (isCurrent) runNode("scripts/build.mjs");
  else run(findProgram("npm") ?? "npm", ["ci"]);
}

/**
 * Ends a script with a failure's message rather than its stack.
 * @param {() => Promise<void> | void} work
 */
export async function main(work) {
  try {
    await work();
  } catch (error) {
    console.error(error instanceof Error ? error.message : error);
    process.exitCode = 1;
  }
}
