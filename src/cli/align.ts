import type { Command } from "commander";
import { isBlankLine } from "../core/gector/line";
import { DEFAULT_MAX_LENGTH, DEFAULT_TOKENIZER } from "../core/settings";
import { splitLines } from "../core/text/lines";
import { refusalOf } from "../core/tokens/model-input";
import { MAX_BUDGET } from "../core/tokens/sequence";
import { openAligner } from "../platform/alignment";
import { readChunks, requireFile } from "../platform/files";
import { settingsFor } from "../platform/settings";
import { templateHost } from "../platform/template-host";
import { wholeNumber } from "./options";
import { arraysOf, Failures, problemsOf } from "./records";
import { downloads, say, withOutput } from "./terminal";

/** Lines are aligned in batches of about this many tokens, padding included. */
const BATCH_TOKENS = 32_768;

interface Flags {
  tokenizer?: string;
  maxLength?: number;
  startToken?: boolean;
  vocab?: string;
}

export function addAlign(program: Command): void {
  program
    .command("align")
    .description("print the subword ids and labels that GECToR trains on, as JSON Lines")
    .argument("<file>", "a tag file, or - for standard input")
    .option("--tokenizer <name>", `a hub name or a folder (default: ${DEFAULT_TOKENIZER})`)
    .option("--max-length <n>", `subwords in each line (default: ${DEFAULT_MAX_LENGTH})`, wholeNumber(MAX_BUDGET))
    .option("--start-token", "add $START to the tokenizer as a special token")
    .option("--no-start-token", "do not, whatever labelwright.json says")
    .option("--vocab <file>", "print labels as ids of this list of tags")
    .action(async (file: string, flags: Flags) => {
      process.exitCode = await align(file, flags);
    });
}

async function align(file: string, flags: Flags): Promise<number> {
  await requireFile(file);
  const settings = await settingsFor(file);
  const host = templateHost(".", downloads, say);
  const aligner = await openAligner(
    {
      tokenizer: flags.tokenizer ?? settings.tokenizer,
      max_length: flags.maxLength ?? settings.max_length,
      start_token: flags.startToken ?? settings.start_token,
      vocab: flags.vocab ?? settings.vocab,
    },
    host.tokenizer,
  );
  const batchSize = Math.ceil(BATCH_TOKENS / aligner.maxLength);
  const failures = new Failures("line");
  let total = 0;
  await withOutput(async (output) => {
    for await (const read of splitLines(readChunks(file, say))) {
      const lines = read.filter(({ text }) => !isBlankLine(text));
      total += lines.length;
      while (lines.length > 0) {
        const batch = lines.splice(0, batchSize);
        const inputs = await aligner.align(batch.map(({ text }) => text));
        const records = inputs.map((input, index) => {
          const line = batch[index]?.number;
          const refusal = refusalOf(input);
          if (refusal) failures.add(`${file}:${line}:${refusal.span.start + 1}`, refusal.message);
          return refusal ? { line, error: refusal.message } : { line, ...arraysOf(input), problems: problemsOf(input) };
        });
        await output.write(records.map((record) => `${JSON.stringify(record)}\n`).join(""));
      }
    }
  });
  return failures.exitCode(total);
}
