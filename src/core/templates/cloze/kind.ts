import * as z from "zod/mini";
import type { MaskedInput } from "../../classify/masks";
import { problem, Refusal, type Problem } from "../../problems";
import type { Cells } from "../../tables/row";
import { quote } from "../../text/phrases";
import { orRefused, type ModelInput, type Sequence } from "../../tokens/model-input";
import { controlTokenWarnings, framingWarnings, neededToken } from "../control-tokens";
import { budget, COMMON_HELP, COMMON_KEYS, oneOf } from "../keys";
import type { Kind } from "../kind";
import { lossWarnings } from "../losses";
import { encodeBlocks, holdsOptions, optionMaskId, type Prompt } from "./encode";
import { labelWordsSchema, readLabelWords } from "./label-words";
import { completeBlock, keywordHelp, TEMPLATE_CLASSES } from "./language";
import { attentionMatrix, optionBlinds } from "./options";
import { fillBlocks, partRecords, type FilledBlock } from "./parts";
import { OPTION_MASK, planTemplate } from "./plan";
import { clozePresets } from "./presets";

/** The attention mask has a number for each pair of tokens. */
const MOST_TOKENS_WITH_OPTIONS = 4096;

const schema = z.object({
  ...COMMON_KEYS,
  max_length: z._default(budget, 512),
  label_words: z.optional(labelWordsSchema),
  template_class: z.optional(oneOf(...TEMPLATE_CLASSES)),
});

export const clozeKind: Kind<typeof schema> = {
  summary: "A PaddleNLP prompt of text, masks, soft slots and options, cut longest first.",
  schema,
  help: {
    ...COMMON_HELP,
    model: "The BERT or RoBERTa checkpoint that fills the masks. By default, that of `tokenizer`.",
    max_length: "The most tokens of the whole prompt. The longest blocks are cut first.",
    label_words:
      "The words that stand for each label, such as `{positive: great, negative: [bad, awful]}`; or a list of words, or a JSON file.",
    template_class: "PaddleNLP's class. The blocks decide it, except for `UTCTemplate`.",
  },
  complete: completeBlock,
  explain: keywordHelp,
  inherits: ["tokenizer"],
  presets: clozePresets,
  async compile(settings, context) {
    const { source } = context;
    const plan = await planTemplate(settings.template_class, context);
    const { tokenizer, blocks } = plan;
    const [clsId, sepId] = [
      neededToken(tokenizer, "cls_token", source).id,
      neededToken(tokenizer, "sep_token", source).id,
    ];
    const masks = blocks.filter(({ entries, slots }) => entries.has("mask") && !entries.has("text") && !slots);
    if (masks.length > 0) neededToken(tokenizer, "mask_token", source);
    const prompt: Prompt = { ...plan, maxLength: settings.max_length, clsId, sepId, source };
    context.report(
      ...framingWarnings(tokenizer, source.body, "PaddleNLP adds it too", { before: [clsId], after: [sepId] }),
    );

    const typed = tokenizer.roles.mask_token ? source.body.text.split(tokenizer.roles.mask_token.text).length - 1 : 0;
    const count = masks.reduce((sum, { entries }) => sum + Number(entries.get("length")?.value ?? 1), typed);
    const followSpace = masks.some((block) => source.text[block.source.start - 1] === " ");
    const labels = settings.label_words
      ? await readLabelWords(settings.label_words, { count, followSpace }, tokenizer, context)
      : [];
    if (labels.length > 0 && count === 0)
      context.report(
        problem(
          "no-mask",
          source.keySpan(["label_words"]),
          "There is no mask for these words to fill. Add `{'mask'}` to the body.",
        ),
      );
    const model = settings.model ?? settings.tokenizer ?? "";
    const render = (cells: Cells): Promise<ModelInput> => renderRow(prompt, cells);
    return {
      render,
      budgetKeys: { input: ["max_length"] },
      derived: {
        template_class: plan.templateClass,
        ...(labels.length > 0 && { labels: labels.map(({ name }) => name) }),
      },
      maskTask:
        count > 0
          ? { model, tokenizer, labels, render, inputOf: (rendered) => maskedInput(prompt, rendered) }
          : undefined,
    };
  },
};

/** A row that is refused keeps its parts. */
async function renderRow(prompt: Prompt, cells: Cells): Promise<ModelInput> {
  const { tokenizer } = prompt;
  const problems: Problem[] = [];
  const report = (...found: Problem[]): unknown => problems.push(...found);
  let filled: FilledBlock[] = [];
  const input = await orRefused(async () => {
    filled = fillBlocks(prompt, cells, report);
    const sequence = await encodeBlocks(prompt, filled, report);
    report(
      ...lossWarnings(tokenizer, sequence),
      ...controlTokenWarnings(tokenizer, sequence),
      ...overwritten(prompt, cells, sequence),
    );
    return { sequences: [sequence], problems, ...outputsOf(prompt, filled, sequence) };
  });
  return { ...input, extras: () => ({ parts: partRecords(prompt, filled), ...input.extras?.() }) };
}

function placesOf<T>(values: readonly T[], wanted: T): number[] {
  return values.flatMap((value, at) => (value === wanted ? at : []));
}

function outputsOf(
  prompt: Prompt,
  filled: readonly FilledBlock[],
  { tokens, marked }: Sequence,
): Pick<ModelInput, "figures" | "extras"> {
  const masks = placesOf(marked?.flags ?? [], 1);
  const masked = masks.length > 0 && { masked_positions: masks };
  const options = filled.find(holdsOptions);
  if (!options) return { figures: [], extras: () => ({ ...masked }) };

  const ids = tokens.map(({ id }) => id);
  const starts = placesOf<number | undefined>(ids, optionMaskId(prompt));
  const refusal = (cause: string): Refusal => new Refusal("cannot-fit", options.block.source, cause);
  if (starts.length === 0)
    throw refusal(
      `This block holds ${quote(OPTION_MASK)}, but no such token is left in the input, and PaddleNLP raises.`,
    );
  if (ids.length > MOST_TOKENS_WITH_OPTIONS)
    throw refusal(`An input with options has a limit of ${MOST_TOKENS_WITH_OPTIONS} tokens.`);
  const hidden = optionBlinds(ids, starts, [prompt.clsId, prompt.sepId]);
  // NumPy's `squeeze` makes a bare number of a single position.
  const utc = prompt.templateClass === "UTCTemplate" && {
    omask_positions: starts.length === 1 ? starts[0] : starts,
    cls_positions: ids.indexOf(prompt.sepId),
  };
  return {
    figures: [{ shape: "matrix", name: "attention mask", pieces: tokens.map(({ piece }) => piece), hidden }],
    extras: () => ({ ...masked, attention_mask: attentionMatrix(ids.length, hidden), ...utc }),
  };
}

function overwritten({ source }: Prompt, cells: Cells, { idsKey, tracks }: Sequence): Problem[] {
  const column = [idsKey, ...Object.keys(tracks), "attention_mask", "masked_positions"].find((name) => cells.has(name));
  if (column === undefined) return [];
  const message = `PaddleNLP copies the row's other fields into its result last, so the field ${quote(column)} takes the place of what is shown here.`;
  return [problem("cloze-quirk", source.valueSpan(["data"]), message)];
}

function maskedInput({ blocks }: Prompt, { sequences: [sequence], figures }: ModelInput): MaskedInput {
  const words = new Map(
    blocks.flatMap(({ slots }) => slots?.ids.map((id, at) => [id, slots.wordIds[at]] as const) ?? []),
  );
  const track = (name: string): number[] => sequence?.tracks[name]?.map(Number) ?? [];
  const slots = track("soft_token_ids");
  return {
    ids: sequence?.tokens.map(({ id }, at) => (slots[at] ? words.get(id) : id)) ?? [],
    positions: track("position_ids"),
    types: track("token_type_ids"),
    blinds: figures.flatMap((figure) => (figure.shape === "matrix" ? figure.hidden : [])),
    masks: placesOf(sequence?.marked?.flags ?? [], 1),
  };
}
