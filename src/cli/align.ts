import type { Command } from "commander";
import { alignmentProblems } from "../core/gector/align";
import { arraysOf } from "../core/gector/arrays";
import { isUnreadable } from "../core/gector/subwords";
import { readTagFile } from "../platform/tag-files";
import { delimitersOf, readVocabulary } from "../platform/tag-project";
import { AlignOutput } from "./align-output";
import { Failures, problemsKey } from "./failures";
import { encoderFor, tagSettings, withDelimiterOptions, withTokenizerOptions, type TagFlags } from "./tag-options";
import { print, say } from "./terminal";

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
  const records = new AlignOutput(encoder.maxLength, encoder.tokenizer.paddingSide);
  for await (const { first, lines } of readTagFile(file, delimiters, encoder, say)) {
    for (const [index, encoded] of lines.entries()) {
      if (encoded.items.length === 0) continue;
      total++;
      const line = first + index;
      const problems = alignmentProblems(encoded, encoder);
      const error = problems.find(({ severity }) => severity === "error");
      if (error) failures.add(`${file}:${line}:${error.span.start + 1}`, error.message);
      if (isUnreadable(encoded)) records.add(line, [], { error: error?.message });
      else records.add(line, arraysOf(encoded, encoder, vocabulary), problemsKey(problems));
      if (records.isFull) await print(records.take());
    }
    await print(records.take());
  }
  return failures.exitCode(total);
}
