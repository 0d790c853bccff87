// The flags that the commands for tag files share. Each replaces a setting of `labelwright.json`.

import type { Command } from "commander";
import type { WordEncoder } from "../core/gector/subwords";
import { DEFAULT_MAX_LENGTH, DEFAULT_TOKENIZER, type FileSettings } from "../core/settings";
import { MAX_BUDGET } from "../core/tokens/sequence";
import { requireFile } from "../platform/paths";
import { settingsFor } from "../platform/settings";
import { openEncoder } from "../platform/tag-project";
import { templateHost } from "../platform/template-host";
import { wholeNumber } from "./options";
import { downloads, say } from "./terminal";

export interface TagFlags {
  tokenizer?: string;
  maxLength?: number;
  startToken?: boolean;
  vocab?: string;
  verbForms?: string;
  wordDelimiter?: string;
  tagDelimiter?: string;
}

export function withTokenizerOptions(command: Command): Command {
  return command
    .option("--tokenizer <name>", `a hub name or a folder (default: ${DEFAULT_TOKENIZER})`)
    .option("--max-length <n>", `subwords in each line (default: ${DEFAULT_MAX_LENGTH})`, wholeNumber(MAX_BUDGET))
    .option("--start-token", "add $START to the tokenizer as a special token")
    .option("--no-start-token", "do not, whatever labelwright.json says")
    .option("--vocab <file>", "the tags that have ids: a list, a config.json, or a folder with one");
}

export function withVerbOption(command: Command): Command {
  return command.option(
    "--verb-forms <file>",
    "a table with lines such as go_goes:VB_VBZ (default: a built-in English one)",
  );
}

export function withDelimiterOptions(command: Command): Command {
  return command
    .option("--word-delimiter <text>", "between a word and its tags (default: SEPL|||SEPR)")
    .option("--tag-delimiter <text>", "between two tags (default: SEPL__SEPR)");
}

export async function tagSettings(file: string, flags: TagFlags): Promise<FileSettings> {
  await requireFile(file);
  const settings = await settingsFor(file);
  return {
    ...settings,
    tokenizer: flags.tokenizer ?? settings.tokenizer,
    max_length: flags.maxLength ?? settings.max_length,
    start_token: flags.startToken ?? settings.start_token,
    vocab: flags.vocab ?? settings.vocab,
    verb_forms: flags.verbForms ?? settings.verb_forms,
    word_delimiter: flags.wordDelimiter ?? settings.word_delimiter,
    tag_delimiter: flags.tagDelimiter ?? settings.tag_delimiter,
  };
}

let latest: { key: string; encoder: Promise<WordEncoder> } | undefined;

/** Files with the same settings share one. */
export function encoderFor(settings: FileSettings): Promise<WordEncoder> {
  const key = JSON.stringify([settings.tokenizer, settings.max_length, settings.start_token]);
  if (latest?.key !== key)
    latest = { key, encoder: openEncoder(settings, templateHost(".", downloads, say).tokenizer) };
  return latest.encoder;
}

/** Whether any is given that means nothing for a template. */
export function hasTagFileFlags({ maxLength, startToken, vocab, wordDelimiter, tagDelimiter }: TagFlags): boolean {
  return [maxLength, startToken, vocab, wordDelimiter, tagDelimiter].some((flag) => flag !== undefined);
}
