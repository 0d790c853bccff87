// Puts the tokenizers and the models that the tests use into the Hugging Face cache, by using them.

import { run } from "../../scripts/lib/project.mjs";

const TOKENIZERS = [
  "openai-community/gpt2",
  "FacebookAI/roberta-base",
  "FacebookAI/xlm-roberta-base",
  "google-bert/bert-base-cased",
  "google-bert/bert-base-uncased",
  "HuggingFaceTB/SmolLM2-135M-Instruct",
];

const labelwright = (...args) =>
  run(process.execPath, ["dist/cli.js", ...args], { stdio: ["ignore", "ignore", "inherit"] });

for (const name of TOKENIZERS) labelwright("render", "examples/intents.lwprompt", "--tokenizer", name);
labelwright("classify", "examples/intents.lwprompt", "--device", "cpu");
labelwright("render", "examples/chat.lwprompt");
labelwright("fill", "examples/cloze.lwprompt", "--row", "1", "--device", "cpu");
for (const model of ["Xenova/all-MiniLM-L6-v2", "HuggingFaceTB/SmolLM2-135M-Instruct"])
  labelwright("classify", "examples/requests.csv", "--model", model, "--device", "cpu");
labelwright("classify", "examples/requests.csv", "--device", "cpu");
