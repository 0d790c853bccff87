import { openModelFiles } from "../../src/platform/hub/model-files";
import { loadTokenizer } from "../../src/platform/tokenizers/load";

export const GPT2 = "openai-community/gpt2";
export const ROBERTA = "FacebookAI/roberta-base";
export const BERT = "google-bert/bert-base-cased";
export const T5 = "google/flan-t5-small";
export const SMOLLM = "HuggingFaceTB/SmolLM2-135M-Instruct";

export const downloads = { begin: async () => ({ advance() {}, end() {} }) };

const loaded = new Map();

export function tokenizer(name, options = {}) {
  const key = JSON.stringify([name, options]);
  if (!loaded.has(key))
    loaded.set(
      key,
      openModelFiles(name, ".", downloads).then((files) => loadTokenizer(files, options)),
    );
  return loaded.get(key);
}
