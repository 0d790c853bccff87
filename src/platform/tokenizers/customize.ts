import { ROLES, type Role, type Side, type TokenizerOptions } from "../../core/tokens/tokenizer";
import { specialToken, stagesOf, type AddedToken, type Definition } from "./definition";
import { applyFamily } from "./families";
import type { TokenizerFiles } from "./read";

export interface Customized {
  readonly definition: Definition;
  readonly roles: Partial<Record<Role, string>>;
  /** The special tokens that are listed beside those with a role. */
  readonly listed: readonly string[];
  readonly frame?: { readonly before: readonly string[]; readonly after: readonly string[] };
  readonly paddingSide: Side;
  readonly truncationSide: Side;
}

/** Applies to a tokenizer's files what Python applies when it loads them, and then the training script's changes. */
export function customize(files: TokenizerFiles, options: TokenizerOptions): Customized {
  const { family, config } = files;
  const base = family ? applyFamily(files.definition, family, config) : files.definition;
  for (const stage of options.addPrefixSpace ? stagesOf(base.pre_tokenizer) : []) {
    if (stage.type === "ByteLevel") stage.add_prefix_space = true;
    if (stage.type === "Metaspace") Object.assign(stage, { prepend_scheme: "always", add_prefix_space: undefined });
  }
  // Trimming would leave the spaces of a text in no token's span.
  for (const stage of stagesOf(base.post_processor)) if ("trim_offsets" in stage) stage.trim_offsets = false;

  const roles: Customized["roles"] = { ...family?.roles };
  if (base.padding?.pad_token !== undefined) roles.pad_token = base.padding.pad_token;
  for (const role of ROLES) roles[role] = config[role]?.content ?? roles[role];
  // A bare `tokenizer.json` does not say which token pads.
  if (!config.tokenizer_class)
    roles.pad_token ??= base.added_tokens.find(({ content }) => /^(<pad>|\[PAD\])$/.test(content))?.content;
  const named = (list: readonly Role[]): string[] => list.flatMap((role) => roles[role] ?? []);
  const sideOf = (direction: string | undefined): Side | undefined =>
    direction === undefined ? undefined : direction === "Left" ? "left" : "right";

  return {
    definition: { ...base, added_tokens: addedTokens(files, roles, options), padding: null, truncation: null },
    roles: { ...roles, ...options.roleTokens },
    // In Python, the script's list takes the place of the tokenizer's own.
    listed: options.specialTokens?.length ? options.specialTokens : listedTokens(files).map(({ content }) => content),
    frame: family?.frame && { before: named(family.frame.before), after: named(family.frame.after) },
    paddingSide: config.padding_side ?? sideOf(base.padding?.direction) ?? family?.paddingSide ?? "right",
    truncationSide: options.truncationSide ?? config.truncation_side ?? sideOf(base.truncation?.direction) ?? "right",
  };
}

function listedTokens({ config, family }: TokenizerFiles): AddedToken[] {
  return [
    ...(family?.extraTokens?.(config) ?? []).map(specialToken),
    ...(config.additional_special_tokens ?? []),
    ...(config.extra_special_tokens ?? []),
  ];
}

/** The binding numbers added tokens itself: one in the vocabulary keeps its id, and the others follow in order. */
function addedTokens(
  files: TokenizerFiles,
  roles: Customized["roles"],
  options: TokenizerOptions,
): Definition["added_tokens"] {
  const { definition, config } = files;
  const configured = Object.entries(config.added_tokens_decoder ?? {}).map(([id, token]) => ({
    ...token,
    id: Number(id),
  }));
  const numbered = [...definition.added_tokens, ...configured].sort((a, b) => a.id - b.id);
  const tokens = new Map<string, AddedToken>(numbered.map((token) => [token.content, token]));

  const specials = [
    ...ROLES.flatMap((role) => config[role] ?? (roles[role] === undefined ? [] : specialToken(roles[role]))),
    ...listedTokens(files),
  ];
  for (const token of specials) tokens.set(token.content, { ...(tokens.get(token.content) ?? token), special: true });
  for (const content of [...Object.values(options.roleTokens ?? {}), ...(options.specialTokens ?? [])])
    tokens.set(content, specialToken(content));
  tokens.delete("");
  return [...tokens.values()].map((token) => ({ id: 0, ...token }));
}
