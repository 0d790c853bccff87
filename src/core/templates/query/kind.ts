import * as z from "zod/mini";
import type { FormatString } from "../../python/format-string";
import { fillWarnings, controlTokenWarnings } from "../fill";
import { budget, COMMON_KEYS, flag, group, side, text, whole } from "../keys";
import type { Kind } from "../kind";
import { paddingFor } from "./padding";
import { promptSequence } from "./prompt";
import { responseSequence } from "./response";

const schema = z.object({
  ...COMMON_KEYS,
  length: budget,
  truncate_field: z.optional(text),
  truncate_text: z.optional(text),
  padding: z.optional(text),
  pad_side: z.optional(side),
  response: z.optional(
    group({
      ref_format_str: text,
      length: budget,
      truncate_token: z.optional(whole(0, 2 ** 31)),
      allow_truncate: z._default(flag, true),
    }),
  ),
});

export type QuerySettings = z.output<typeof schema>;

/** The prompts of OpenAI's summarize-from-feedback: one field is shortened until the whole fits, and then padded. */
export const queryKind: Kind<typeof schema> = {
  schema,
  inherits: ["tokenizer"],
  async compile(settings, context) {
    const { source } = context;
    const format: FormatString = source.body.text
      ? context.parseFormat(source.body)
      : [{ kind: "field", name: "query", path: [], spec: [], source: source.body.span }];
    const response = settings.response && {
      ...settings.response,
      format: context.parseFormat(source.setting(["response", "ref_format_str"], settings.response.ref_format_str)),
    };
    const tokenizer = await context.tokenizer();
    const pad = await paddingFor(settings, tokenizer, source);

    return {
      async render(cells) {
        const sequences = [pad(await promptSequence(format, cells, settings, tokenizer, source))];
        if (response) sequences.push(await responseSequence(response, cells, tokenizer, source));
        const problems = [
          ...fillWarnings([...format, ...(response?.format ?? [])], cells),
          ...sequences.flatMap((sequence) => controlTokenWarnings(tokenizer, sequence, sequence.tokens)),
        ];
        return { sequences, figures: [], problems };
      },
    };
  },
};
