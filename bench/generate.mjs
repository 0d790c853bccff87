// `classify` with the engine `generate` beside the published script, on SNIPS. `DEVICE=cuda` names another device.

import { readFileSync, writeFileSync } from "node:fs";
import { labelwright, scratch, shared, timeProcess } from "./measure.mjs";

const ROUNDS = 3;
/** The script takes minutes for all rows. Its start-up is measured apart, so that it is counted once. */
const SCRIPT_ROWS = 70;

const template = shared("templates/snips.lwprompt");
const [header, ...rows] = readFileSync(shared("data/intent/snips/test.tsv"), "utf8").trimEnd().split("\n");
const firstRows = (count) => {
  writeFileSync(scratch(`${count}.tsv`), [header, ...rows.slice(0, count), ""].join("\n"));
  return ["--data", scratch(`${count}.tsv`)];
};
const ours = [...labelwright, "classify", template, "--device", process.env.DEVICE ?? "cpu"];
const script = [process.env.PYTHON, shared("reference/oracle.py"), "classify", template];
const commands = {
  ours,
  fp32: [...ours, "--precision", "fp32"],
  ...(process.env.PYTHON && {
    batched: [...script, "--pad-to-longest", "--batch", "16"],
    some: [...script, ...firstRows(SCRIPT_ROWS)],
    one: [...script, ...firstRows(1)],
  }),
};

// In turns, so that a busy spell of the machine falls on all of them.
const rounds = Array.from({ length: ROUNDS }, () =>
  Object.fromEntries(Object.entries(commands).map(([name, command]) => [name, timeProcess(command, name).wall])),
);
const seconds = (name) => rounds.map((round) => round[name]).sort((a, b) => a - b)[ROUNDS >> 1];
const labels = (name) =>
  readFileSync(scratch(name), "utf8")
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line).label);
const report = (title, time) =>
  console.log(
    `${title}: ${(rows.length / time).toFixed(1)} rows a second, ${(time / seconds("ours")).toFixed(1)} times our time`,
  );

report("labelwright", seconds("ours"));
report("labelwright --precision fp32", seconds("fp32"));
if (process.env.PYTHON) {
  report("The script, --pad-to-longest --batch 16", seconds("batched"));
  report("The script", seconds("one") + ((seconds("some") - seconds("one")) * (rows.length - 1)) / (SCRIPT_ROWS - 1));
}
const exact = labels("fp32");
console.log(
  `The same label as in fp32: ${labels("ours").filter((label, row) => label === exact[row]).length} of ${rows.length}`,
);
console.log("Seconds in each round:", rounds);
