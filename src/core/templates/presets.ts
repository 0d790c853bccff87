// What a new template starts from: the settings of published training runs, or the columns of a table.

import { stringify } from "yaml";
import { CHAT_MODEL, GPT2 } from "../models";
import { isFieldName } from "../python/format-string";
import { repr } from "../python/value";
import { DEFAULT_MODEL, DEFAULT_TOKENIZER } from "../settings";
import { columnsOf, guessLabelColumn, guessTextColumn } from "../tables/columns";
import { findColumn, type Cells } from "../tables/row";
import { MESSAGES_COLUMNS } from "./chat/kind";

export interface Preset {
  readonly title: string;
  /** Where it is from, and the fields that it reads. */
  readonly detail: string;
  readonly settings: { readonly kind: string } & Readonly<Record<string, unknown>>;
  readonly body?: string;
}

const BERT = "google-bert/bert-base-uncased";
const TLDR_BODY = "SUBREDDIT: r/{subreddit}\n\nTITLE: {title}\n\nPOST: {post}\n\nTL;DR:";

function summarization(
  length: number,
  field: string,
  format: string,
  responseLength: number,
  endId = 50256,
): Preset["settings"] {
  return {
    kind: "query",
    tokenizer: GPT2,
    split_special_tokens: true,
    length,
    truncate_field: field,
    truncate_text: "\n",
    pad_side: "left",
    response: { ref_format_str: format, length: responseLength, truncate_token: endId },
  };
}

function starEncoder(preprocess: string, training: boolean): Preset["settings"] {
  return {
    kind: "mlm",
    tokenizer: "bigcode/tokenizer-the-stack-march-sample",
    ...{ pad_token: "<pad>", sep_token: "<sep>", cls_token: "<cls>", mask_token: "<mask>" },
    preprocess,
    maximum_length: 10_000,
    max_length: 768,
    ...(training ? { layout: "pair", masking_fraction: 0.15, seed: 1 } : { layout: "separate", masking_fraction: 0 }),
  };
}

export const PRESETS: readonly Preset[] = [
  {
    title: "TL;DR",
    detail: "summarize-from-feedback: subreddit, title, post, summary",
    settings: summarization(512, "post", " {summary}", 48),
    body: TLDR_BODY,
  },
  {
    title: "CNN/DM",
    detail: "summarize-from-feedback: article, reference",
    settings: summarization(1919, "article", "{reference}", 128),
    body: "Article:\n{article}\n\nTL;DR:\n",
  },
  {
    title: "CNN/DM at TL;DR's lengths",
    detail: "summarize-from-feedback: article, reference",
    settings: summarization(512, "article", " {reference}", 48),
    body: "{article}\n\nTL;DR:",
  },
  {
    title: "TL;DR, zero-shot",
    detail: "summarize-from-feedback: subreddit, title, post, summary. Put solved examples in `padding`",
    settings: summarization(1999, "post", " {summary}", 48, 198),
    body: "Subreddit: r/{subreddit}\n\nTitle: {title}\n\n{post}\n\nTL;DR:",
  },
  {
    title: "CNN/DM, zero-shot",
    detail: "summarize-from-feedback: article, reference. Put solved examples in `padding`",
    settings: summarization(1919, "article", " {reference}", 128, 198),
    body: "Article:\n\n{article}\n\nTL;DR:",
  },
  {
    title: "TL;DR with Pythia",
    detail: "The N+ reproduction: subreddit, title, post, summary",
    settings: {
      ...{ kind: "query", tokenizer: "EleutherAI/pythia-1b-deduped", pad_token: "[PAD]", length: 512 },
      ...{ truncate_field: "post", truncate_text: "\n", pad_side: "left" },
      response: { ref_format_str: " {summary}<|endoftext|>", length: 53 },
    },
    body: TLDR_BODY,
  },
  {
    title: "T5 intent classification",
    detail: "The published script: text, label",
    settings: {
      kind: "intent",
      model: DEFAULT_MODEL,
      gen_type: "all",
      text_column: "text",
      label_column: "label",
      input_max_length: 512,
      label_max_length: 16,
    },
  },
  {
    title: "PET",
    detail: "PaddleNLP, a manual prompt with label words: text_a",
    settings: {
      kind: "cloze",
      tokenizer: BERT,
      max_length: 128,
      label_words: { positive: "great", negative: "terrible" },
    },
    body: "{'text': 'text_a'} It was {'mask'}.",
  },
  {
    title: "P-tuning",
    detail: "PaddleNLP, soft slots: text_a, text_b",
    settings: { kind: "cloze", tokenizer: BERT, max_length: 128 },
    body: "{'text': 'text_a'}{'sep'}{'text': 'text_b'}{'soft': None, 'length': 10, 'encoder': 'mlp'}{'mask'}",
  },
  {
    title: "UTC",
    detail: "PaddleNLP, options that do not see each other: choices, text_a, text_b",
    settings: {
      kind: "cloze",
      tokenizer: "google-bert/bert-base-multilingual-cased",
      template_class: "UTCTemplate",
      max_length: 512,
    },
  },
  {
    title: "StarEncoder, training on The Stack",
    detail: "bigcode-encoder: content",
    settings: starEncoder("the_stack", true),
  },
  {
    title: "StarEncoder, training on CodeSearchNet",
    detail: "bigcode-encoder: func_code_string",
    settings: starEncoder("codesearchnet_train", true),
  },
  {
    title: "StarEncoder, testing on CodeSearchNet",
    detail: "bigcode-encoder: func_documentation_tokens, func_code_string",
    settings: starEncoder("codesearchnet_test", false),
  },
  {
    title: "StarEncoder, validating on GfG",
    detail: "bigcode-encoder: python_func, java_func",
    settings: starEncoder("gfg", false),
  },
  {
    title: "Chat",
    detail: "The tokenizer's own chat template: messages",
    settings: { kind: "chat", tokenizer: CHAT_MODEL, messages_column: "messages", max_length: 2048 },
  },
];

/** A start for each kind that suits the table, the likeliest first. */
export function presetsFor(sample: readonly Cells[]): Preset[] {
  const columns = columnsOf(sample);
  const holdsMessages = (column: string): boolean =>
    sample.some((cells) => [cells.get(column)].flat().some((item) => item instanceof Map && item.has("role")));
  const messages =
    columns.find(holdsMessages) ?? MESSAGES_COLUMNS.map((name) => findColumn(columns, name)).find(Boolean);
  const text = guessTextColumn(sample, messages);
  const isField = text !== undefined && isFieldName(text);
  const label = text === undefined ? undefined : guessLabelColumn(sample, text);
  const presets: (Preset | false)[] = [
    messages !== undefined && {
      title: "Chat",
      detail: `The conversations in ${messages}`,
      settings: { kind: "chat", tokenizer: CHAT_MODEL, messages_column: messages, max_length: 2048 },
    },
    label !== undefined && {
      title: "Intent classification",
      detail: `From ${text} to ${label}`,
      settings: { kind: "intent", model: DEFAULT_MODEL, text_column: text, label_column: label },
    },
    isField && {
      title: "Prompt",
      detail: `Cuts ${text} to fit`,
      settings: { kind: "query", tokenizer: GPT2, length: 512, truncate_field: text, pad_side: "left" },
      body: `{${text}}\n\nAnswer:`,
    },
    isField && {
      title: "Cloze prompt",
      detail: `A mask after ${text}`,
      settings: { kind: "cloze", tokenizer: BERT, max_length: 128 },
      body: `{'text': ${repr(text)}} It is about {'mask'}.`,
    },
    isField && {
      title: "Masked language modelling",
      detail: `The halves of ${text}`,
      settings: { kind: "mlm", tokenizer: DEFAULT_TOKENIZER, max_length: 512, seed: 1 },
      body: `{${text}}`,
    },
  ];
  return presets.filter((preset) => preset !== false);
}

export function templateText({ settings: { kind, tokenizer, model, ...others }, body }: Preset, data: string): string {
  const front = stringify(
    { kind, tokenizer, model, data, ...others },
    { lineWidth: 0, blockQuote: false, doubleQuotedAsJSON: true },
  );
  return `---\n${front}---\n${body === undefined ? "" : `${body}\n`}`;
}
