// From a keystroke in a template to the preview's data, beside the same request with no edit before it.

import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { root } from "../scripts/lib/project.mjs";
import { startServer, summary, timed } from "./client.mjs";
import { shared } from "./measure.mjs";

const SAMPLES = 100;
/** Long enough for the pass over all rows to begin, which the next keystroke then interrupts. */
const PAUSE_MS = 450;

const templates = [
  ...["tldr", "cut-by-character", "banking77", "cloze", "code-pairs"].map((name) =>
    shared(`templates/${name}.lwprompt`),
  ),
  join(root, "examples", "chat.lwprompt"),
];

const { connection, stop } = await startServer();
for (const path of templates) {
  const [uri, text] = [pathToFileURL(path).href, readFileSync(path, "utf8")];
  const lines = text.trimEnd().split("\n");
  const preview = () => connection.sendRequest("labelwright/preview", { uri, line: 0 });
  await connection.sendNotification("textDocument/didOpen", {
    textDocument: { uri, languageId: "lwprompt", version: 1, text },
  });
  await preview();

  // Into the body's end, or into a comment where there is no body.
  const hasBody = lines.at(-1) !== "---";
  const line = hasBody ? lines.length - 1 : lines.findIndex((own) => own.startsWith("kind"));
  const [typing, idle] = [[], []];
  for (let sample = 0; sample < SAMPLES; sample++) {
    if (sample % 10 === 0) await setTimeout(PAUSE_MS);
    const at = { line, character: lines[line].length + sample };
    const change = {
      range: { start: at, end: at },
      text: ` ${hasBody ? "" : "#"}in a few words`.repeat(SAMPLES)[sample],
    };
    const type = async () => {
      await connection.sendNotification("textDocument/didChange", { textDocument: { uri }, contentChanges: [change] });
      if ((await preview()).sequences.length === 0) throw new Error(`${path} has no preview.`);
    };
    typing.push(await timed(type));
    idle.push(await timed(preview));
  }
  console.log(`${basename(path)}: ${summary(typing)}; with no edit: ${summary(idle)}`);
  await connection.sendNotification("textDocument/didClose", { textDocument: { uri } });
}
stop();
