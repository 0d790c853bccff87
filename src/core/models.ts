// The models that are offered by name, each with a few words on it.

export const ENCODERS = {
  "FacebookAI/roberta-base": "RoBERTa",
  "google-bert/bert-base-cased": "BERT",
  "google-bert/bert-base-uncased": "BERT, lower case",
  "google-bert/bert-base-multilingual-cased": "BERT, many languages",
  "FacebookAI/xlm-roberta-base": "XLM-R, many languages",
};

export const GPT2 = "openai-community/gpt2";
export const CHAT_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct";

export const TOKENIZERS = {
  [GPT2]: "GPT-2",
  [CHAT_MODEL]: "SmolLM2, for chat",
  "google/flan-t5-small": "T5",
  ...ENCODERS,
};
