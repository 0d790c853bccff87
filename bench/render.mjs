// `render` beside the training code on long documents, and on single fields of a megabyte.

import { readFileSync, writeFileSync } from "node:fs";
import { labelwright, medianOf, scratch, shared, timeProcess, whole } from "./measure.mjs";

const DOCUMENTS = 3000;
/** The training code takes half an hour for all of them. `ORACLE_ROWS=3000` has it do so. */
const ORACLE_ROWS = Number(process.env.ORACLE_ROWS ?? 300);

const template = shared("templates/tldr.lwprompt");
const write = (name, rows) => {
  writeFileSync(scratch(name), rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
  return scratch(name);
};
const render = (file, data) =>
  medianOf(3, () => timeProcess([...labelwright, "render", file, "--data", data], "ours"), "wall");

const peps = readFileSync(shared("data/prompts/peps.jsonl"), "utf8")
  .trimEnd()
  .split("\n")
  .map((line) => JSON.parse(line));
// In each later round, every twentieth word is one that has not been seen: repeating 300 texts would flatter any cache.
const documents = Array.from({ length: DOCUMENTS }, (_, index) => {
  const [row, round] = [peps[index % peps.length], Math.floor(index / peps.length)];
  let words = 0;
  const post = row.post.replace(/(?<= )\w+/g, (word) =>
    round > 0 && ++words % 20 === 0 ? `${word}${index.toString(36)}` : word,
  );
  return { ...row, post };
});

const ours = DOCUMENTS / render(template, write("documents.jsonl", documents)).wall;
console.log(`labelwright: ${whole(ours)} documents a second`);

if (process.env.PYTHON) {
  const step = Math.floor(DOCUMENTS / ORACLE_ROWS);
  const chosen = Array.from({ length: ORACLE_ROWS }, (_, index) => (index * (step + 1)) % DOCUMENTS);
  const sample = write(
    "sample.jsonl",
    (step > 1 ? chosen : chosen.map((_, index) => index)).map((index) => documents[index]),
  );
  const oracle = [process.env.PYTHON, shared("reference/oracle.py")];
  const { log } = timeProcess([...oracle, "render", template, "--data", sample], "theirs");
  const theirs = Number(/([\d.]+) per second/.exec(log)[1]);
  render(template, sample);
  timeProcess([...oracle, "diff", scratch("theirs"), scratch("ours")], "diff");
  console.log(
    `training code, on ${whole(ORACLE_ROWS)} of them, without its loading: ${theirs} a second (${whole(ours / theirs)} times slower)`,
  );
  console.log(readFileSync(scratch("diff"), "utf8").trim());
} else {
  console.log("The baseline was skipped: set PYTHON.");
}

const megabyte = (text) => text.repeat(Math.ceil(1e6 / Buffer.byteLength(text)));
const prose = peps
  .map(({ post }) => post)
  .join("\n")
  .slice(0, 1e6);
const fields = {
  "one short line": "A line.",
  "1 MB of prose": prose,
  "1 MB on one line": prose.replaceAll("\n", " "),
  "1 MB of Chinese": megabyte("包裹晚了九天，没有人回答我的问题。"),
  "1 MB of one word": megabyte("x7Qp"),
};
for (const [name, post] of Object.entries(fields))
  console.log(
    `${name}: ${render(template, write("one.jsonl", [{ title: "T", post, summary: "S" }])).wall.toFixed(2)} s`,
  );
