import * as z from "zod/mini";
import { describeVariants, labelSetOf, labelsOf, MAX_LABELS, parseLabelList, variantsOf } from "../../classify/labels";
import { located, problem, Refusal } from "../../problems";
import { DEFAULT_MODEL } from "../../settings";
import { cellText, columnsOf, guessLabelColumn, guessTextColumn } from "../../tables/columns";
import { findColumn, noSuchColumn, type Cells } from "../../tables/row";
import { quote } from "../../text/phrases";
import type { Figure } from "../../tokens/model-input";
import { budgetFault } from "../../tokens/sequence";
import { framingWarnings, padIsEndWarning } from "../control-tokens";
import { columnFix } from "../edit";
import { columnFor, completeField } from "../fill";
import { budget, COMMON_HELP, COMMON_KEYS, oneOf, text } from "../keys";
import type { Kind, KindContext } from "../kind";
import { spellingTraps } from "../label-spelling";
import { trailingSpaceWarning } from "../trailing-space";
import { maxDecodingLength, modelNames, trieFigure } from "./figures";
import { labelList, labelTexts } from "./label-texts";
import { decodingTraps, generationTraps } from "./label-traps";
import { isRowField, LABELS_FIELD, promptInput, publishedPrompt, roomProblems, taskPrefix } from "./prompt";
import { targetCutWarning, withTarget } from "./target";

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
  data_version: z._default(text, "0"),
});

export type IntentSettings = z.output<typeof schema>;

/** T5 intent classification: the labels are listed in a prefix, and the model generates one of them. */
export const intentKind: Kind<typeof schema> = {
  summary: "T5 intent classification: the prompt lists the labels, and the model generates one of them.",
  schema,
  help: {
    ...COMMON_HELP,
    model: "The T5 checkpoint: a Hugging Face name or a folder.",
    labels: "A list of names, or a file with a JSON array or one name a line. By default, the label column's values.",
    gen_type:
      "What is generated for a label: `all` of its name, its first words of one, two or three tokens (`gen1` to `gen3`), or a letter (`abcd`).",
    text_column: "The column that holds the query. Guessed unless set.",
    label_column: "The column that holds the right answer. With it, each row also gets a target.",
    input_max_length: "The input's length in tokens, after cutting and padding.",
    label_max_length: "The target's length in tokens, after cutting and padding.",
    epochs: "Goes into the names of the trained model, its folder and its prediction column.",
    data_version: "Goes into the same names as `epochs`.",
  },
  complete: (before, columns) => completeField(before, [...new Set([...columns, LABELS_FIELD])]),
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
    const listsLabels = prompt.format.some((part) => part.kind === "field" && part.name === LABELS_FIELD);
    context.report(
      ...(await roomProblems(prompt, labels.length)),
      ...variantsOf(names).map((variants) => problem("label-variants", labelsSpan, describeVariants(variants))),
      ...spellingTraps(labels, tokenizer, labelsSpan),
      ...generationTraps(
        labels,
        { type, isPublished: !ownPrompt, listsLabels },
        tokenizer,
        source.valueSpan(["gen_type"]),
      ),
      ...targetCutWarning(labels, settings.label_max_length, source),
      ...framingWarnings(tokenizer, source.body, `${tokenizer.name} adds it too`),
      ...padIsEndWarning(tokenizer, source),
      ...(ownPrompt ? await trailingSpaceWarning(tokenizer, source.body) : []),
      ...(await decodingTraps(labels, tokenizer, labelsSpan)),
    );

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
    const texts = new Map(labels.map(({ name, text }) => [name, text]));
    const isCertain =
      labelColumn !== undefined &&
      settings.labels === undefined &&
      (await context.fromTable((table) => Promise.resolve(table.labelNames.has(labelColumn))));
    const numbering = { names, isCertain };
    const column = settings.label_column;
    const target =
      column === undefined
        ? undefined
        : {
            column,
            texts,
            numbering,
            tokenizer,
            budget: settings.label_max_length,
            source: source.valueSpan(["label_column"]),
          };
    const named = Object.entries(modelNames(settings)).map(
      ([name, value]) => [name.replaceAll("_", " "), value] as const,
    );
    const namesFigure: Figure[] = named.length > 0 ? [{ shape: "facts", name: "names", facts: named }] : [];

    return {
      async render(cells) {
        const input = await promptInput(prompt, cells);
        return target ? withTarget(input, cells, target) : input;
      },
      budgetKeys: { input: ["input_max_length"], target: ["label_max_length"] },
      figures: [trieFigure(labels, tokenizer), ...namesFigure],
      derived: {
        class_text_map: Object.fromEntries(texts),
        task_prefix: taskPrefix(prompt),
        max_decoding_length: maxDecodingLength(settings, labels),
        ...modelNames(settings),
      },
      task: {
        model: settings.model,
        labels,
        textColumn: ownPrompt ? undefined : textColumn,
        rowOf: (query) => new Map(rowFields.map(({ name }) => [name, name === rowFields[0]?.name ? query : ""])),
        labelsOf: (cells) =>
          labelColumn === undefined ? [] : labelsOf(cells.get(labelColumn) ?? null, texts, numbering),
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
    const span = context.source.valueSpan([key]);
    const fix = context.source.values[key] === name ? columnFix(context.source, key, columns) : undefined;
    throw new Refusal("missing-field", span, noSuchColumn(columns, name), fix);
  };
  const labelColumn = named("label_column");
  const textColumn = named("text_column") ?? guessTextColumn(sample, labelColumn) ?? "text";
  return { textColumn, labelColumn: labelColumn ?? guessLabelColumn(sample, textColumn) };
}

async function labelNames(
  { labels }: IntentSettings,
  column: string | undefined,
  context: KindContext,
): Promise<readonly string[]> {
  const span = context.source.valueSpan(["labels"]);
  if (Array.isArray(labels)) return labels;
  if (labels !== undefined) {
    return located("invalid-labels", span, async () => parseLabelList(await context.readText(labels), labels));
  }
  if (column !== undefined)
    return context.fromTable(
      async (table) => table.labelNames.get(column) ?? labelSetOf(await table.distinct(column, MAX_LABELS)),
    );
  const message = "There are no labels: name them with `labels` (`--labels`), or their column with `label_column`.";
  throw new Refusal("invalid-labels", span, message);
}
