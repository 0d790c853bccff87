// The language server's latency in a 20 MB tag file, beside that in a small one, as a client sees it over IPC.

import { readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { startServer, summary, timed } from "./client.mjs";
import { repeated, scratch, shared, whole, withRareWord } from "./measure.mjs";

const SAMPLES = 200;

async function measure(lineCount) {
  const path = repeated("dev.gector", lineCount, withRareWord);
  const text = readFileSync(path, "utf8");
  const lines = text.split("\n");
  const textDocument = { uri: pathToFileURL(path).href };
  const { connection, stop } = await startServer();
  let onDiagnostics;
  const diagnostics = (wanted) => new Promise((resolve) => (onDiagnostics = (found) => wanted(found) && resolve()));
  connection.onNotification("textDocument/publishDiagnostics", (params) => onDiagnostics?.(params.diagnostics));

  const lineAt = (sample) => (sample * 7919) % lineCount;
  /** On a tag and on a word by turns. Its text says whether the file is still being read. */
  async function hover(sample) {
    const line = lineAt(sample);
    const character = sample % 2 ? lines[line].indexOf(" ") + 1 : lines[line].indexOf("SEPR") + 5;
    return (await connection.sendRequest("textDocument/hover", { textDocument, position: { line, character } }))
      .contents.value;
  }
  /** Types a word with no tag, or takes it away again, and waits for the diagnostics to show it. */
  async function edit(sample) {
    const [line, isTyping] = [lineAt(sample >> 1), sample % 2 === 0];
    const range = {
      start: { line, character: lines[line].length },
      end: { line, character: lines[line].length + (isTyping ? 0 : 2) },
    };
    const shown = diagnostics(
      (found) =>
        found.some(({ code, range }) => code === "missing-delimiter" && range.start.line === line) === isTyping,
    );
    await connection.sendNotification("textDocument/didChange", {
      textDocument,
      contentChanges: [{ range, text: isTyping ? " x" : "" }],
    });
    await shown;
  }

  const opened = performance.now();
  await connection.sendNotification("textDocument/didOpen", {
    textDocument: { ...textDocument, languageId: "gector", version: 1, text },
  });
  await hover(0);
  console.log(
    `\n${whole(lineCount)} lines, ${(text.length / 1e6).toFixed(1)} MB: first hover after ${whole(performance.now() - opened)} ms`,
  );
  const early = { hovers: [], edits: [] };
  for (let sample = 0; (await hover(0)).includes("at least"); sample += 2) {
    for (let turn = 0; turn < 10; turn++) early.hovers.push(await timed(() => hover(sample + turn)));
    early.edits.push(await timed(() => edit(sample)), await timed(() => edit(sample + 1)));
  }
  console.log(`  all lines checked after ${whole(performance.now() - opened)} ms`);
  if (early.edits.length > 0)
    console.log(`  meanwhile, hover: ${summary(early.hovers)}; diagnostics: ${summary(early.edits)}`);
  for (const [name, work] of [
    ["hover", hover],
    ["an edited line's diagnostics", edit],
  ]) {
    const times = [];
    for (let sample = 0; sample < SAMPLES; sample++) times.push(await timed(() => work(sample)));
    console.log(`  ${name}: ${summary(times)}`);
  }
  stop();
}

writeFileSync(scratch("labelwright.json"), JSON.stringify({ vocab: shared("data/gector/vocab/labels.txt") }));
await measure(100);
await measure(42_000);
