// The types of front-matter keys, and the keys that every kind of template takes.

import * as z from "zod/mini";
import { problem, type Problem } from "../problems";
import { didYouMean, number, quote } from "../text/phrases";
import { MAX_BUDGET } from "../tokens/sequence";
import type { Path, TemplateSource } from "./front-matter";

export const text = z.string({ error: "text; put quotes around a value that starts with a bracket or a brace" });

export function whole(least: number, most: number): z.ZodMiniType<number> {
  const error = `a whole number from ${number(least)} to ${number(most)}`;
  const digits = z.string({ error }).check(z.regex(/^\d[\d_]*$/, { error }));
  const parsed = z.pipe(
    digits,
    z.transform((written) => Number(written.replaceAll("_", ""))),
  );
  return z.pipe(parsed, z.number({ error }).check(z.gte(least, { error }), z.lte(most, { error })));
}

export const budget = whole(1, MAX_BUDGET);

export const flag = z.stringbool({
  truthy: ["true", "yes", "on"],
  falsy: ["false", "no", "off"],
  error: "true or false",
});

export function oneOf<const T extends string>(...choices: [T, ...T[]]): z.ZodMiniType<T> {
  const error = `one of ${choices.join(", ")}`;
  return z.pipe(z.string({ error }).check(z.toLowerCase()), z.enum(choices, { error }));
}

export const side = oneOf("left", "right");

export function group<Shape extends z.core.$ZodShape>(shape: Shape): z.ZodMiniObject<Shape> {
  return z.object(shape, { error: "indented lines of `key: value`" });
}

export const COMMON_KEYS = {
  kind: text,
  tokenizer: z.optional(text),
  model: z.optional(text),
  data: z.optional(text),
  /** `true` stands for the tokenizer's own. */
  pad_token: z.optional(z.union([flag, text], { error: 'a token in quotes, such as "[PAD]", or true' })),
  sep_token: z.optional(text),
  cls_token: z.optional(text),
  mask_token: z.optional(text),
  special_tokens: z.optional(z.array(text, { error: 'a list, such as ["[O-MASK]"]' })),
  split_special_tokens: z.optional(flag),
  truncation_side: z.optional(side),
};

export type CommonSettings = z.output<z.ZodMiniObject<typeof COMMON_KEYS>>;

/** Checks the front matter against a kind's keys. There are no settings where one is wrong or missing. */
export function readSettings<Schema extends z.ZodMiniObject>(
  schema: Schema,
  values: Record<string, unknown>,
  source: TemplateSource,
): { settings?: z.output<Schema>; problems: Problem[] } {
  const problems = unknownKeys(schema, values, [], source);
  const result = schema.safeParse(values, { reportInput: true });
  for (const { path, message, input } of result.error?.issues ?? []) {
    const key = quote(path.filter((step) => typeof step === "string").join("."));
    const complaint = input === undefined ? `The setting ${key} is missing.` : `${key} must be ${message}.`;
    problems.push(problem("invalid-setting", source.valueSpan(path), complaint));
  }
  return { settings: result.data, problems };
}

function unknownKeys(schema: unknown, values: unknown, path: Path, source: TemplateSource): Problem[] {
  const inner: unknown = schema instanceof z.ZodMiniOptional ? schema.def.innerType : schema;
  if (!(inner instanceof z.ZodMiniObject) || !values || typeof values !== "object" || Array.isArray(values)) return [];
  const shape: Record<string, unknown> = inner.shape;
  return Object.entries(values).flatMap(([key, value]) => {
    if (Object.hasOwn(shape, key)) return unknownKeys(shape[key], value, [...path, key], source);
    const message = `${quote(key)} is not a setting here, so it has no effect.${didYouMean(key, Object.keys(shape))}`;
    return [problem("unknown-key", source.keySpan([...path, key]), message)];
  });
}
