// `convert` beside Grammarly's converter. GECTOR names a checkout of grammarly/gector, and PYTHON an interpreter for it.

import { writeFileSync } from "node:fs";
import { labelwright, medianOf, repeated, scratch, shared, timeProcess, whole } from "./measure.mjs";

const PAIRS = 75_000;
const [source, target] = ["dev.src", "dev.ref0"].map((name) =>
  repeated(name, PAIRS, (line, word) => `${word} ${line}`),
);
const report = (name, { cpu }) =>
  console.log(`${name}: ${cpu.toFixed(2)} CPU s, ${whole(PAIRS / cpu)} pairs a CPU second`);
const convert = (...args) => medianOf(3, () => timeProcess([...labelwright, "convert", ...args], "ours"), "cpu");

report("labelwright, built-in verbs", convert("--source", source, "--target", target));
report(
  "labelwright, Grammarly's verbs",
  convert("--source", source, "--target", target, "--verb-forms", shared("data/gector/vocab/verb-form-vocab.txt")),
);

const { GECTOR, PYTHON = "python3" } = process.env;
const theirs = (from, to) =>
  timeProcess([PYTHON, "utils/preprocess_data.py", "-s", from, "-t", to, "-o", scratch("theirs")], "log", GECTOR);
if (GECTOR) report("Grammarly's converter", theirs(source, target));
else console.log("The baseline was skipped: set GECTOR.");

const unlike = (name, lines) => {
  writeFileSync(
    scratch(name),
    `${Array.from({ length: 80 }, (_, index) => `${name}${index}`).join(" ")}\n`.repeat(lines),
  );
  return scratch(name);
};
const each = convert("--source", unlike("first", 1000), "--target", unlike("other", 1000)).cpu;
console.log(`80 words to 80 others: ${each.toFixed(1)} ms a pair`);
if (GECTOR)
  console.log(`Grammarly's converter: ${whole(100 * theirs(unlike("first", 10), unlike("other", 10)).cpu)} ms a pair`);
