// `align` beside the training code. PYTHON names an interpreter that has torch and transformers.

import { labelwright, medianOf, repeated, scratch, shared, timeProcess, whole, withRareWord } from "./measure.mjs";

const LINES = 75_000;
const CORPORA = { "JFLEG repeated": (line) => line, "with a new word on every line": withRareWord };

for (const [name, vary] of Object.entries(CORPORA)) {
  console.log(`\n${name}`);
  const args = ["align", repeated("dev.gector", LINES, vary), "--tokenizer", "FacebookAI/roberta-base"];
  const ours = medianOf(3, () => timeProcess([...labelwright, ...args], "ours"), "wall");
  console.log(`  labelwright, whole process: ${whole(LINES / ours.wall)} lines/s`);
  if (!process.env.PYTHON) {
    console.log("  The baseline was skipped: set PYTHON.");
    continue;
  }
  const oracle = [process.env.PYTHON, shared("reference/oracle.py")];
  const theirs = timeProcess([...oracle, ...args], "theirs");
  const rates = {
    "whole process": LINES / theirs.wall,
    "without loading": Number(/([\d.]+) per second/.exec(theirs.log)[1]),
  };
  for (const [how, rate] of Object.entries(rates)) {
    console.log(
      `  training code, ${how}: ${whole(rate)} lines/s; labelwright is ${(LINES / ours.wall / rate).toFixed(1)} times as fast`,
    );
  }
  timeProcess([...oracle, "diff", scratch("theirs"), scratch("ours")], "diff");
  console.log("  The outputs are the same.");
}
