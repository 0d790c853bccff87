// `align` beside the training code. PYTHON names an interpreter that has torch and transformers.

import { labelwright, medianOf, repeated, scratch, shared, timeProcess, whole, withRareWord } from "./measure.mjs";

const LINES = 75_000;
const args = ["align", repeated("dev.gector", LINES, withRareWord), "--tokenizer", "FacebookAI/roberta-base"];

const ours = medianOf(3, () => timeProcess([...labelwright, ...args], "ours"), "wall");
console.log(`labelwright, whole process: ${ours.wall} s, ${whole(LINES / ours.wall)} lines/s`);

if (process.env.PYTHON) {
  const oracle = [process.env.PYTHON, shared("reference/oracle.py")];
  const theirs = timeProcess([...oracle, ...args], "theirs");
  const working = Number(/([\d.]+) per second/.exec(theirs.log)[1]);
  console.log(
    `training code, whole process: ${theirs.wall} s, ${whole(LINES / theirs.wall)} lines/s: ${(theirs.wall / ours.wall).toFixed(1)} times slower`,
  );
  console.log(
    `training code, without loading: ${whole(working)} lines/s: ${(LINES / ours.wall / working).toFixed(1)} times slower`,
  );
  timeProcess([...oracle, "diff", scratch("theirs"), scratch("ours")], "diff");
  console.log("The outputs are the same.");
} else {
  console.log("The baseline was skipped: set PYTHON.");
}
