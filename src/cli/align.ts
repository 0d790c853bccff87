import type { Command } from "commander";
import { alignmentProblems } from "../core/gector/align";
import { arraysOf, type Unpadded } from "../core/gector/arrays";
import { isUnreadable, type EncodedLine, type WordEncoder } from "../core/gector/subwords";
import type { Shard } from "../core/shard";
import { readTagFile } from "../platform/tag-files";
import { delimitersOf, readVocabulary } from "../platform/tag-project";
import { AlignOutput } from "./align-output";
import { Failures, problemsKey } from "./failures";
import { shardOption } from "./options";
import { encoderFor, tagSettings, withDelimiterOptions, withTokenizerOptions, type TagFlags } from "./tag-options";
import { print, say } from "./terminal";

export interface AlignFlags extends TagFlags {
  shard?: Shard;
}

export function addAlign(program: Command): void {
  withDelimiterOptions(withTokenizerOptions(program.command("align")))
    .description("print the subword ids and labels that GECToR trains on, as JSON Lines")
    .argument("<file>", "a tag file, or - for standard input")
    .addOption(shardOption())
    .action(async (file: string, flags: AlignFlags) => {
      process.exitCode = await align(file, flags);
    });
}

interface AlignedLine {
  readonly line: number;
  /** Missing for a line that cannot be read. */
  readonly arrays?: readonly Unpadded[];
  /** Its error or its problems. */
  readonly more?: object;
}

export async function alignedLines(
  file: string,
  flags: AlignFlags,
  failures: Failures,
): Promise<{ encoder: WordEncoder; batches: AsyncIterable<AlignedLine[]> }> {
  const settings = await tagSettings(file, flags);
  const [delimiters, vocabulary] = [delimitersOf(settings), await readVocabulary(settings)];
  const encoder = await encoderFor(settings);
  function aligned(encoded: EncodedLine, line: number): AlignedLine {
    const problems = alignmentProblems(encoded, encoder);
    const error = problems.find(({ severity }) => severity === "error");
    if (error) failures.add(`${file}:${line}:${error.span.start + 1}`, error.message);
    return isUnreadable(encoded)
      ? { line, more: { error: error?.message } }
      : { line, arrays: arraysOf(encoded, encoder, vocabulary), more: problemsKey(problems) };
  }
  async function* batches(): AsyncGenerator<AlignedLine[]> {
    for await (const { first, lines } of readTagFile(file, delimiters, encoder, say, flags.shard))
      yield lines.flatMap((encoded, index) => (encoded.items.length > 0 ? aligned(encoded, first + index) : []));
  }
  return { encoder, batches: batches() };
}

async function align(file: string, flags: AlignFlags): Promise<number> {
  const failures = new Failures("line");
  const { encoder, batches } = await alignedLines(file, flags, failures);
  const records = new AlignOutput(encoder.maxLength, encoder.tokenizer.paddingSide);
  let total = 0;
  for await (const batch of batches) {
    total += batch.length;
    for (const { line, arrays = [], more } of batch) {
      records.add(line, arrays, more);
      if (records.isFull) await print(records.take());
    }
    await print(records.take());
  }
  return failures.exitCode(total);
}
