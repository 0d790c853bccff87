import type { Command } from "commander";
import { alignLine } from "../core/gector/align";
import { refusalOf } from "../core/tokens/model-input";
import { readTagFile } from "../platform/tag-files";
import { delimitersOf, readVocabulary } from "../platform/tag-project";
import { Failures, recordLine } from "./records";
import { encoderFor, tagSettings, withDelimiterOptions, withTokenizerOptions, type TagFlags } from "./tag-options";
import { say, withOutput } from "./terminal";

export function addAlign(program: Command): void {
  withDelimiterOptions(withTokenizerOptions(program.command("align")))
    .description("print the subword ids and labels that GECToR trains on, as JSON Lines")
    .argument("<file>", "a tag file, or - for standard input")
    .action(async (file: string, flags: TagFlags) => {
      process.exitCode = await align(file, flags);
    });
}

async function align(file: string, flags: TagFlags): Promise<number> {
  const settings = await tagSettings(file, flags);
  const [delimiters, vocabulary] = [delimitersOf(settings), await readVocabulary(settings)];
  const encoder = await encoderFor(settings);
  const failures = new Failures("line");
  let total = 0;
  await withOutput(async (output) => {
    for await (const { first, lines } of readTagFile(file, delimiters, encoder, say)) {
      for (const [index, encoded] of lines.entries()) {
        if (encoded.items.length === 0) continue;
        total++;
        const line = first + index;
        const input = alignLine(encoded, encoder, vocabulary);
        const refusal = refusalOf(input);
        const error = refusal ?? input.problems.find(({ severity }) => severity === "error");
        if (error) failures.add(`${file}:${line}:${error.span.start + 1}`, error.message);
        await output.write(
          refusal ? `${JSON.stringify({ line, error: refusal.message })}\n` : recordLine({ line }, input),
        );
      }
    }
  });
  return failures.exitCode(total);
}
