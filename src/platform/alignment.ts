import { Aligner, alignmentTokenizerOptions } from "../core/gector/align";
import { parseVocabulary, type Vocabulary } from "../core/gector/vocabulary";
import { Failure } from "../core/problems";
import { DEFAULT_MAX_LENGTH, DEFAULT_TOKENIZER, type FileSettings } from "../core/settings";
import type { TemplateHost } from "../core/templates/compile";
import { readText } from "./files";

export async function readVocabulary(path: string): Promise<Vocabulary> {
  const text = await readText(path);
  try {
    return parseVocabulary(text);
  } catch (error) {
    throw error instanceof Failure ? new Failure(`${path}: ${error.message}`) : error;
  }
}

/** The aligner that these settings describe, for the editor and the command line alike. */
export async function openAligner(settings: FileSettings, loadTokenizer: TemplateHost["tokenizer"]): Promise<Aligner> {
  const vocabulary = settings.vocab === undefined ? undefined : await readVocabulary(settings.vocab);
  const options = alignmentTokenizerOptions(settings.start_token ?? false);
  const tokenizer = await loadTokenizer(settings.tokenizer ?? DEFAULT_TOKENIZER, options);
  return new Aligner(tokenizer, settings.max_length ?? DEFAULT_MAX_LENGTH, vocabulary);
}
