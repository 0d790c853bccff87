import * as z from "zod/mini";
import { labelSetOf, labelsIn, MAX_LABELS, parseLabelList } from "../../classify/labels";
import { located, problem, Refusal } from "../../problems";
import { DEFAULT_MODEL } from "../../settings";
import { cellText, columnsOf, guessLabelColumn, guessTextColumn } from "../../tables/columns";
import { findColumn, noSuchColumn, type Cells } from "../../tables/row";
import { didYouMean, quote } from "../../text/phrases";
import type { ModelInput, Sequence } from "../../tokens/model-input";
import { budgetFault } from "../../tokens/sequence";
import { columnFor } from "../fill";
import { budget, COMMON_KEYS, oneOf, text } from "../keys";
import type { Kind, KindContext } from "../kind";
import { labelList, labelProblems, labelTexts } from "./label-texts";
import { fittedSequence, isRowField, promptInput, publishedPrompt, roomProblems } from "./prompt";

const schema = z.object({
  ...COMMON_KEYS,
  model: z._default(text, DEFAULT_MODEL),
  labels: z.optional(z.union([text, z.array(text)], { error: "a list of names, or a file that holds one" })),
  gen_type: z._default(oneOf("all", "gen1", "gen2", "gen3", "abcd"), "all"),
  text_column: z.optional(text),
  label_column: z.optional(text),
  input_max_length: z._default(budget, 512),
  label_max_length: z._default(budget, 16),
  epochs: z.optional(text),
  data_version: z.optional(text),
});

type IntentSettings = z.output<typeof schema>;

/** T5 intent classification: the labels are listed in a prefix, and the model generates one of them. */
export const intentKind: Kind<typeof schema> = {
  schema,
  inherits: ["model", "labels", "text_column", "label_column"],
  async compile(settings, context) {
    const { source } = context;
    const { gen_type: type } = settings;
    const ownPrompt = source.body.text.trim() ? context.parseFormat(source.body) : undefined;
    const { textColumn, labelColumn } = await chooseColumns(settings, context);
    const names = [...new Set(await labelNames(settings, labelColumn, context))];
    const tokenizer = await context.tokenizer();
    for (const key of ["input_max_length", "label_max_length"] as const) {
      const fault = budgetFault(tokenizer, key, settings[key]);
      if (fault) throw new Refusal("invalid-setting", source.valueSpan([key]), fault);
    }

    const labelsSpan = source.keySpan(["labels"]);
    const labels = await labelTexts(names, type, tokenizer, labelsSpan);
    const prompt = {
      format: ownPrompt ?? publishedPrompt(type, textColumn, { ...source.body.span, end: source.body.span.start }),
      labelList: labelList(labels, type),
      tokenizer,
      budget: settings.input_max_length,
      source: source.body.span,
      labelsSpan,
    };
    for (const found of await roomProblems(prompt, labels.length)) context.report(found);
    for (const found of labelProblems(labels, tokenizer, labelsSpan)) context.report(found);

    const rowFields = prompt.format.filter(isRowField);
    const leak = rowFields.find(({ name }) => labelColumn !== undefined && findColumn([labelColumn], name));
    if (leak)
      context.report(
        problem(
          "label-in-prompt",
          leak.source,
          `${quote(leak.name)} is the label column, so the model is shown the answer.`,
        ),
      );
    const queryOf = (cells: Cells): string =>
      rowFields.map(({ name }) => cellText(cells, findColumn(cells.keys(), name) ?? name)).join("\n");
    const textOfLabel = new Map(labels.map(({ name, text }) => [name, text]));

    async function withTarget(input: ModelInput, cells: Cells, column: string): Promise<ModelInput> {
      const span = source.valueSpan(["label_column"]);
      const name = cellText(cells, columnFor(cells, column, span));
      const target = textOfLabel.get(name);
      if (target === undefined) {
        throw new Refusal("unknown-label", span, `${quote(name)} is not one of the labels.${didYouMean(name, names)}`);
      }
      const part = { kind: "field", name: column, span: { start: 0, end: target.length }, source: span } as const;
      const fitted = await fittedSequence(
        tokenizer,
        { text: target, parts: [part] },
        settings.label_max_length,
        "label_max_length",
      );
      const sequence: Sequence = { name: "target", idsKey: "labels", source: span, tracks: {}, ...fitted };
      const golden = labelsIn(name, textOfLabel).map((label) => textOfLabel.get(label) ?? label);
      return {
        sequences: [...input.sequences, sequence],
        figures: [{ shape: "list", name: "golden_labels", values: golden }],
        problems: input.problems,
      };
    }

    return {
      async render(cells) {
        const input = await promptInput(prompt, cells);
        return settings.label_column === undefined ? input : withTarget(input, cells, settings.label_column);
      },
      task: {
        model: settings.model,
        labels,
        textColumn: ownPrompt ? undefined : textColumn,
        rowOf: (query) => new Map(rowFields.map(({ name }) => [name, name === rowFields[0]?.name ? query : ""])),
        labelColumn,
        queryOf,
        async input(cells) {
          const input = await promptInput(prompt, cells);
          if (rowFields.some(({ name, source }) => cellText(cells, columnFor(cells, name, source)).trim()))
            return input;
          const empty = quote(rowFields[0]?.name ?? textColumn);
          throw new Refusal("empty-query", source.body.span, `${empty} is empty, so there is nothing to classify.`);
        },
      },
    };
  },
};

/** The columns as the data spells them, guessed where the template leaves them out. */
async function chooseColumns(
  settings: IntentSettings,
  context: KindContext,
): Promise<{ textColumn: string; labelColumn: string | undefined }> {
  // A table that cannot be read is reported when its rows are wanted, which typed queries never do.
  const sample = await context
    .fromTable((table) => table.sample())
    .catch((error: unknown) => {
      if (error instanceof Refusal && (settings.labels !== undefined || settings.data === undefined)) return [];
      throw error;
    });
  if (sample.length === 0 && settings.labels === undefined && settings.data !== undefined) {
    throw new Refusal(
      "data-unavailable",
      context.source.valueSpan(["data"]),
      `${settings.data} has no rows that can be read.`,
    );
  }
  const columns = columnsOf(sample);
  const named = (key: "text_column" | "label_column"): string | undefined => {
    const name = settings[key];
    if (name === undefined || sample.length === 0) return name;
    const column = findColumn(columns, name);
    // Unlabelled rows can be classified with a template that was written for labelled ones.
    if (column !== undefined || (key === "label_column" && settings.labels !== undefined)) return column;
    throw new Refusal("missing-field", context.source.valueSpan([key]), noSuchColumn(columns, name));
  };
  const labelColumn = named("label_column");
  const textColumn = named("text_column") ?? guessTextColumn(sample, labelColumn) ?? "text";
  return { textColumn, labelColumn: labelColumn ?? guessLabelColumn(sample, textColumn) };
}

async function labelNames(
  { labels }: IntentSettings,
  column: string | undefined,
  context: KindContext,
): Promise<string[]> {
  const span = context.source.valueSpan(["labels"]);
  if (Array.isArray(labels)) return labels;
  if (labels !== undefined) {
    return located("invalid-labels", span, async () => parseLabelList(await context.readText(labels), labels));
  }
  if (column !== undefined) return labelSetOf(await context.fromTable((table) => table.distinct(column, MAX_LABELS)));
  const message = "There are no labels: name them with `labels` (`--labels`), or their column with `label_column`.";
  throw new Refusal("invalid-labels", span, message);
}
