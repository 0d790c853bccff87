// For these families, transformers 5 keeps only the vocabulary of `tokenizer.json` and builds the other stages itself.
// The two can disagree: flan-t5's file makes a token of a trailing space, and Python does not. We follow Python.

import type { Role } from "../../core/tokens/tokenizer";
import { stagesOf, type Config, type Definition, type Stage } from "./definition";

export interface Family {
  /** The special tokens that hold where the configuration names none. */
  readonly roles: Partial<Record<Role, string>>;
  /** The special tokens before and after a sequence; where missing, the file's post-processor decides. */
  readonly frame?: { readonly before: readonly Role[]; readonly after: readonly Role[] };
  readonly paddingSide?: "left";
  /** Whether a bare SentencePiece model has the same ids as the tokenizer. */
  readonly readsSentencePiece?: true;
  readonly extraTokens?: (config: Config) => string[];
  readonly stages: (config: Config, charsMap: Stage[]) => Pick<Definition, "normalizer" | "pre_tokenizer">;
}

const normalizers = (...list: Stage[]): Stage => ({ type: "Sequence", normalizers: list });
const preTokenizers = (...pretokenizers: Stage[]): Stage => ({ type: "Sequence", pretokenizers });
const replace = (pattern: object, content: string): Stage => ({ type: "Replace", pattern, content });
const metaspace = (scheme: string): Stage => ({
  type: "Metaspace",
  replacement: "▁",
  prepend_scheme: scheme,
  split: true,
});
const wordsThenMetaspace = (scheme: string): Stage => preTokenizers({ type: "WhitespaceSplit" }, metaspace(scheme));
const lowercase = (config: Config): Stage[] => (config.do_lower_case ? [{ type: "Lowercase" }] : []);

const byteLevel: Family["stages"] = (config) => ({
  normalizer: null,
  pre_tokenizer: { type: "ByteLevel", add_prefix_space: config.add_prefix_space ?? false, trim_offsets: false },
});

const BRACKETED = {
  unk_token: "[UNK]",
  sep_token: "[SEP]",
  pad_token: "[PAD]",
  cls_token: "[CLS]",
  mask_token: "[MASK]",
};
const ANGLED = { bos_token: "<s>", eos_token: "</s>", unk_token: "<unk>", pad_token: "<pad>", mask_token: "<mask>" };
const ROBERTA_ROLES = { ...ANGLED, sep_token: "</s>", cls_token: "<s>" };
const CLS_SEP = { before: ["cls_token"], after: ["sep_token"] } as const;

const bert: Family = {
  roles: BRACKETED,
  frame: CLS_SEP,
  stages: (config) => ({
    normalizer: {
      type: "BertNormalizer",
      clean_text: true,
      handle_chinese_chars: config.tokenize_chinese_chars ?? true,
      strip_accents: config.strip_accents ?? null,
      lowercase: config.do_lower_case ?? true,
    },
    pre_tokenizer: { type: "BertPreTokenizer" },
  }),
};

const roberta: Family = { roles: ROBERTA_ROLES, frame: CLS_SEP, stages: byteLevel };

const t5: Family = {
  roles: { eos_token: "</s>", unk_token: "<unk>", pad_token: "<pad>" },
  frame: { before: [], after: ["eos_token"] },
  readsSentencePiece: true,
  extraTokens: (config) =>
    Array.from({ length: config.extra_ids ?? 100 }, (_, index) => `<extra_id_${index}>`).reverse(),
  stages: (_, charsMap) => ({ normalizer: normalizers(...charsMap), pre_tokenizer: wordsThenMetaspace("always") }),
};

const debertaV2: Family = {
  roles: BRACKETED,
  frame: CLS_SEP,
  readsSentencePiece: true,
  stages(config, charsMap) {
    const strip = { type: "Strip", strip_left: false, strip_right: true };
    const cleaning = charsMap.length
      ? [...charsMap, strip, replace({ Regex: " {2,}" }, " ")]
      : [replace({ Regex: "\\s{2,}|[\\n\\r\\t]" }, " "), { type: "NFC" }, strip];
    const punctuation = config.split_by_punct ? [{ type: "Punctuation", behavior: "Isolated" }] : [];
    return {
      normalizer: normalizers(...lowercase(config), ...cleaning),
      pre_tokenizer: preTokenizers(...punctuation, metaspace(config.add_prefix_space === false ? "first" : "always")),
    };
  },
};

const xlnet: Family = {
  roles: { ...ANGLED, sep_token: "<sep>", cls_token: "<cls>" },
  frame: { before: [], after: ["sep_token", "cls_token"] },
  paddingSide: "left",
  readsSentencePiece: true,
  extraTokens: () => ["<eop>", "<eod>"],
  stages: (config, charsMap) => ({
    normalizer: normalizers(
      replace({ String: "``" }, '"'),
      replace({ String: "''" }, '"'),
      { type: "NFKD" },
      { type: "StripAccents" },
      ...lowercase(config),
      ...charsMap,
    ),
    pre_tokenizer: wordsThenMetaspace("always"),
  }),
};

const END_OF_TEXT = "<|endoftext|>";

const FAMILIES = new Map<string, Family>(
  Object.entries({
    bert,
    distilbert: bert,
    electra: bert,
    roberta,
    bart: roberta,
    gpt2: { roles: { bos_token: END_OF_TEXT, eos_token: END_OF_TEXT, unk_token: END_OF_TEXT }, stages: byteLevel },
    deberta: { roles: BRACKETED, frame: CLS_SEP, stages: byteLevel },
    debertav2: debertaV2,
    t5,
    mt5: t5,
    xlnet,
    xlmroberta: {
      roles: ROBERTA_ROLES,
      frame: { before: ["bos_token"], after: ["eos_token"] },
      stages: (config, charsMap) => ({
        normalizer: normalizers(...charsMap),
        pre_tokenizer: wordsThenMetaspace(config.add_prefix_space === false ? "never" : "always"),
      }),
    },
  } satisfies Record<string, Family>),
);

/** Undefined for any other tokenizer, whose `tokenizer.json` is used as it is. */
export function familyOf({ tokenizer_class, model_type }: Config): Family | undefined {
  const name = tokenizer_class?.replace(/Tokenizer(Fast)?$/, "") ?? model_type ?? "";
  return FAMILIES.get(name.toLowerCase().replace(/[-_]/g, ""));
}

export function applyFamily(definition: Definition, family: Family, config: Config): Definition {
  const charsMap = stagesOf(definition.normalizer).filter(({ type }) => type === "Precompiled");
  const stages = family.stages(config, charsMap.slice(0, 1));
  return { ...definition, ...stages, decoder: definition.decoder ?? decoderFor(stages.pre_tokenizer) };
}

/** The older files name no decoder. It undoes what the pre-tokenizer did. */
function decoderFor(preTokenizer: Definition["pre_tokenizer"]): Stage {
  const marking = stagesOf(preTokenizer).find(({ type }) => type === "ByteLevel" || type === "Metaspace");
  return marking ?? { type: "WordPiece", prefix: "##", cleanup: true };
}
