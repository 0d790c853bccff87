import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { findingId, setKept } from "../../src/platform/kept";
import { example, folderWith, labelwright, tagged } from "../support/project";

const SMALL = ["--encoder", "Xenova/all-MiniLM-L6-v2"];
const NOISY = readFileSync(example("noisy.csv"), "utf8");
const brief = ({ records }) => records.map(({ kind, row }) => `${kind} ${row}`);

test("a table's faults are ranked, and it reads the same as a spreadsheet saves it or through a pipe", async () => {
  const saved = `\uFEFFTickets\r\n\r\n${NOISY.replace(/,(\w+)\n/g, ";$1\r\n").replace("text;label", "Text;Label")}`;
  const cwd = folderWith({ "a.csv": NOISY });
  const [plain, piped] = await Promise.all(
    ["a.csv", "-"].map((file) => labelwright(["audit", file, ...SMALL], { cwd, input: saved })),
  );
  expect([plain.code, brief(piped)]).toEqual([0, brief(plain)]);
  expect(brief(plain)).toEqual(expect.arrayContaining(["empty 32", "alike 15", "conflict 40", "duplicate 23"]));
  const scores = plain.records.map(({ score }) => score);
  expect(scores).toEqual(scores.toSorted((a, b) => b - a));
  const wrong = plain.records.find(({ row }) => row === 8);
  expect(wrong).toMatchObject({ kind: "label", line: 9, label: "alarm", suggested: "weather" });
  expect(wrong.nearest[0]).toMatchObject({ label: "weather", text: "Will it rain in Porto tomorrow?" });
});

test("rows without labels need no model; a leak can fail CI, as SARIF, until it is kept", async () => {
  const cwd = folderWith({
    "train.jsonl": '{"text": "Hello there"}\n\n{"text": "Where is [my] card?"}\n',
    "test.tsv": "id\tutterance\n1\twhere is my card\n",
    "labelwright.json": '{"encoder": "./missing", "rules": {"leaked-row": "error"}}',
  });
  const run = (...flags) => labelwright(["audit", "train.jsonl", "--against", "test.tsv", ...flags], { cwd });
  const sarif = await run("--format", "sarif");
  expect([sarif.code, JSON.parse(sarif.stdout).runs[0].results]).toMatchObject([
    1,
    [{ ruleId: "leaked-row", level: "error", locations: [{ physicalLocation: { region: { startLine: 3 } } }] }],
  ]);

  const id = findingId({ kind: "leak", row: { text: "Where is [my] card?" }, labels: [] });
  await setKept(join(cwd, "train.jsonl"), id, true);
  writeFileSync(join(cwd, "train.jsonl"), '{"text": "Where is [my] card?"}\n');
  expect(await run()).toMatchObject({ code: 0, stdout: "", stderr: expect.stringContaining("keeps 1 more") });
  expect((await run("--show-kept")).records).toMatchObject([{ row: 1, kept: true }]);
  writeFileSync(join(cwd, "train.jsonl.kept"), `${id}\n<<<<<<< HEAD\n`);
  expect(await run()).toMatchObject({ code: 2, stderr: expect.stringContaining("train.jsonl.kept:2:") });
});

test("a kept file of format 1 is read", async () => {
  const cwd = folderWith({ "a.csv": "text\nagain\nagain\n", "a.csv.kept": "duplicate eb0738153f868bf3\r\n" });
  expect((await labelwright(["audit", "a.csv", "--show-kept"], { cwd })).records).toMatchObject([{ kept: true }]);
});

test("a malformed row is an error in its place, and --limit and --kinds choose", async () => {
  const cwd = folderWith({ "a.jsonl": '{"text": "one"}\n{"text": \n{"text": "one"}\n{"text": " "}\n' });
  const run = (...flags) => labelwright(["audit", "a.jsonl", ...flags], { cwd });
  const [first, some] = await Promise.all([run("--limit", "1"), run("--kinds", "Duplicate,empty")]);
  expect([first.code, first.records]).toMatchObject([
    1,
    [{ row: 2, error: expect.stringContaining("not valid JSON") }],
  ]);
  expect([some.code, brief(some)]).toEqual([0, ["empty 4", "duplicate 3"]]);
});

test("a tag file has duplicates, conflicts and leaks", async () => {
  const [go, goes] = ["$KEEP", "$REPLACE_goes"].map((tag) => tagged(`$START/$KEEP He/$KEEP go/${tag} home/$KEEP\n`));
  const cwd = folderWith({ "train.txt": `${goes}\n${goes}${go}`, "test.src": "Other words\nhe go home .\n" });
  const { records } = await labelwright(["audit", "train.txt", "--against", "test.src"], { cwd });
  expect(records.map(({ kind, line, nearest }) => `${kind} ${line} ${nearest[0].line}`)).toEqual([
    ...["leak 1 2", "leak 3 2", "leak 4 2", "conflict 4 1", "duplicate 3 1"],
  ]);
});

test("a table's leaks into a list of sentences are found, from its first line on", async () => {
  const cwd = folderWith({ "a.csv": "text\nHe goes home\nOther\n", "b.txt": "He goes home\nYes, he does\n" });
  expect(brief(await labelwright(["audit", "a.csv", "--against", "b.txt"], { cwd }))).toEqual(["leak 1"]);
});

test("`next`, `similar` and `groups` order the rows", async () => {
  const cwd = folderWith({ "a.csv": NOISY.replace(/,(weather|translation)\n/g, ",\n") });
  const run = (...flags) => labelwright([...flags, "a.csv", ...SMALL], { cwd });
  const [next, similar] = await Promise.all([
    run("next", "--limit", "4"),
    run("similar", "--row", "17", "--limit", "2"),
  ]);
  expect(next.records.map(({ row }) => row >= 25 && row < 40)).toEqual([true, true, true, true]);
  expect(next.stderr).toContain("cross-validated on 25 labelled rows");
  expect(similar.records).toMatchObject([{ row: 23 }, { label: "restaurant" }]);
  const { records } = await run("groups", "--count", "2");
  expect([records.length, new Set(records.map(({ group }) => group))]).toEqual([14, new Set([1, 2])]);
  expect(await run("similar", "--row", "99")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("has 39 rows"),
  });
});
