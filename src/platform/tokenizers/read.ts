import * as z from "zod/mini";
import type { ModelFiles } from "../hub/model-files";
import { readJsonFile } from "../json-file";
import { readText } from "../read";
import { configSchema, definitionSchema, specialToken, type Config, type Definition } from "./definition";
import { familyOf, type Family } from "./families";
import { readSentencePiece } from "./sentencepiece";

/** Later files win. */
const CONFIG_FILES = ["config.json", "special_tokens_map.json", "tokenizer_config.json"];
const SENTENCEPIECE_FILES = ["spiece.model", "spm.model"];

const idsSchema = z.record(z.string(), z.number());

export interface TokenizerFiles {
  readonly definition: Definition;
  readonly config: Config;
  readonly family: Family | undefined;
}

export async function readTokenizerFiles(files: ModelFiles): Promise<TokenizerFiles> {
  // The configuration comes first, so that a cache that has the vocabulary has all the rest.
  const paths = await files.fetch([...CONFIG_FILES, "tokenizer.json"]);
  const config: Config = {};
  for (const name of CONFIG_FILES) {
    const path = paths.get(name);
    const more = path === undefined ? {} : await readJsonFile(path, configSchema);
    Object.assign(config, Object.fromEntries(Object.entries(more).filter(([, value]) => value != null)));
  }
  const family = familyOf(config);
  const path = paths.get("tokenizer.json");
  if (path !== undefined) return { definition: await readJsonFile(path, definitionSchema), config, family };
  return { config, ...(await readOlderFiles(files, family)) };
}

async function readOlderFiles(files: ModelFiles, known: Family | undefined): Promise<Omit<TokenizerFiles, "config">> {
  const vocabularies = known?.readsSentencePiece ? SENTENCEPIECE_FILES : ["merges.txt", "vocab.json", "vocab.txt"];
  const paths = await files.fetch(["added_tokens.json", ...vocabularies]);
  const [merges, vocab, wordList, addedPath] = ["merges.txt", "vocab.json", "vocab.txt", "added_tokens.json"].map(
    (name) => paths.get(name),
  );
  const sentencePiece = SENTENCEPIECE_FILES.map((name) => paths.get(name)).find(Boolean);

  let definition: Definition;
  let family = known;
  if (sentencePiece) {
    definition = await readSentencePiece(sentencePiece);
  } else if (merges && vocab) {
    const ids = await readJsonFile(vocab, idsSchema);
    const pairs = (await readText(merges)).split(/\r?\n/).filter((line) => line && !line.startsWith("#version"));
    definition = { added_tokens: [], model: { type: "BPE", vocab: ids, merges: pairs } };
    family ??= familyOf({ model_type: "<s>" in ids && "<mask>" in ids ? "roberta" : "gpt2" });
  } else if (wordList) {
    const words = (await readText(wordList)).replace(/\r?\n$/, "").split(/\r?\n/);
    const model = {
      type: "WordPiece",
      vocab: Object.fromEntries(words.map((word, id) => [word, id])),
      unk_token: "[UNK]",
      continuing_subword_prefix: "##",
      max_input_chars_per_word: 100,
    };
    definition = { added_tokens: [], model };
    family ??= familyOf({ model_type: "bert" });
  } else {
    throw files.lacks("tokenizer: no tokenizer.json, vocab.txt, vocab.json with merges.txt, or SentencePiece model");
  }

  const added = Object.entries(addedPath ? await readJsonFile(addedPath, idsSchema) : {});
  for (const [content, id] of added) {
    definition.added_tokens.push({ ...specialToken(content), id, special: false, normalized: true });
  }
  return { definition, family };
}

/** A `chat_template.jinja` wins over the configuration. */
export async function readChatTemplates(
  files: ModelFiles,
  { chat_template: given }: Config,
): Promise<Map<string, string>> {
  const [path] = (await files.fetch(["chat_template.jinja"])).values();
  const templates = path === undefined ? (given ?? []) : await readText(path);
  return new Map(
    typeof templates === "string" ? [["default", templates]] : templates.map(({ name, template }) => [name, template]),
  );
}
