// What the benchmarks share: their data, and timing a whole process.

import { spawnSync } from "node:child_process";
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { cpus, devNull, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { root } from "../scripts/lib/project.mjs";

export const shared = (path) => resolve(process.env.LABELWRIGHT_SHARED ?? "../shared", path);
export const labelwright = [process.execPath, join(root, "dist", "cli.js")];

const folder = mkdtempSync(join(tmpdir(), "labelwright-bench-"));
process.once("exit", () => rmSync(folder, { recursive: true, force: true }));
export const scratch = (name) => join(folder, name);

console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.versions.node}`);

/**
 * Writes a JFLEG file over and over, to `count` lines. `vary` makes each line unlike the others, because a corpus of
 * that size has many rare words, and repeating a small one would flatter any cache.
 */
export function repeated(name, count, vary) {
  const lines = readFileSync(shared(`data/gector/jfleg/${name}`), "utf8")
    .trimEnd()
    .split("\n");
  writeFileSync(
    scratch(name),
    Array.from(
      { length: count },
      (_, index) => `${vary(lines[index % lines.length], `w${index.toString(36)}`)}\n`,
    ).join(""),
  );
  return scratch(name);
}

export const withRareWord = (line, word) => `${line} ${word}SEPL|||SEPR$KEEP`;

/** Seconds on the clock and of CPU time, from start to exit, with the output going to a file, if one is named. Needs bash. */
export function timeProcess(command, outputName, cwd) {
  const output = openSync(outputName ? scratch(outputName) : devNull, "w");
  const script = 'TIMEFORMAT="%R %U %S"; time "$@"';
  const { status, stderr } = spawnSync("bash", ["-c", script, "bash", ...command], {
    cwd,
    stdio: ["ignore", output, "pipe"],
    maxBuffer: 1e9,
  });
  closeSync(output);
  if (status !== 0) throw new Error(`${command.join(" ")} failed:\n${stderr}`);
  const [wall, user, system] = stderr
    .toString()
    .trim()
    .split(/[\r\n]/)
    .at(-1)
    .split(" ")
    .map(Number);
  return { wall, cpu: user + system, log: stderr.toString() };
}

/** Also the peak memory of its largest process, with `cache` as Labelwright's own. Needs GNU time. */
export function peakOf(command, outputName, cache) {
  const run = timeProcess(["env", `LABELWRIGHT_CACHE=${cache}`, "time", "-f", "peak %M", ...command], outputName);
  return { ...run, megabytes: Number(/peak (\d+)/.exec(run.log)[1]) * 1.024e-3 };
}

export function medianOf(runs, measure, key) {
  return Array.from({ length: runs }, measure).sort((a, b) => a[key] - b[key])[runs >> 1];
}

export const whole = (value) => Math.round(value).toLocaleString("en");
