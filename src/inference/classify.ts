import { dirname } from "node:path";
import { predict, type ClassifiedRow } from "../core/classify/prediction";
import { columnsOf } from "../core/tables/columns";
import type { Cells, Row } from "../core/tables/row";
import { processRow } from "../core/templates/compile";
import { openModelFiles } from "../platform/hub/model-files";
import type { ClassifyJob } from "../protocol/inference";
import type { JobContext } from "./job";
import { prepareJob, type PreparedJob } from "./prepare";
import { loadT5, type LabelScorer } from "./t5/model";

/** A batch is one call that nothing can interrupt, so its size is also how long a cancellation can take. */
const BATCH_TOKENS = { cpu: 768, gpu: 8192 };
/** Rows are sorted by length within this many batches, which saves most padding and still keeps results flowing. */
const BATCHES_IN_WINDOW = 4;

type Described = Pick<ClassifiedRow, "row" | "query" | "given" | "warnings">;
type Pending = Described & ({ readonly ids: readonly number[] } | { readonly error: string });

/** Emits every row's result, in the table's order. */
export async function runClassifyJob(job: ClassifyJob, context: JobContext): Promise<void> {
  const { downloads, signal } = context;
  const prepared = await prepareJob(job, downloads, (message) => void context.emit({ type: "note", message }));
  const { task, table } = prepared;
  const total = await table.count();
  await context.emit({
    type: "loading",
    model: task.model,
    labels: task.labels.map(({ name }) => name),
    textColumn: task.textColumn,
    columns: columnsOf(await table.sample()),
  });
  const model = await context.loadModel(
    loadT5,
    await openModelFiles(task.model, dirname(job.file), downloads),
    job.device,
  );
  const scorer = model.scorerFor(task.labels);
  await context.emit({ type: "started", device: model.device, total });

  const batchTokens = BATCH_TOKENS[model.device.name === "cpu" ? "cpu" : "gpu"];
  const cost = (ids: readonly number[]): number => ids.length + scorer.decoderLength;

  async function classifyWindow(window: readonly Pending[]): Promise<void> {
    const results = new Map<Pending, ClassifiedRow>();
    const waiting = window.filter((row) => "ids" in row).sort((a, b) => b.ids.length - a.ids.length);
    while (waiting[0]) {
      signal.throwIfAborted();
      const batch = waiting.splice(0, Math.max(1, Math.floor(batchTokens / cost(waiting[0].ids))));
      const scores = await scorer.score(batch.map(({ ids }) => ids));
      batch.forEach((pending, index) => {
        const { row, query, given, warnings } = pending;
        const own = scores[index];
        if (own)
          results.set(pending, { row, query, given, warnings, ...predict(task.labels, own, job.decode, job.top) });
      });
    }
    await context.emit({
      type: "rows",
      rows: window.flatMap((row) => ("error" in row ? row : (results.get(row) ?? []))),
    });
  }

  const readRow = rowReader(prepared, scorer);
  let window: Pending[] = [];
  let windowTokens = 0;
  for await (const row of table.rows()) {
    signal.throwIfAborted();
    const pending = await readRow(row);
    window.push(pending);
    windowTokens += "ids" in pending ? cost(pending.ids) : 1;
    if (windowTokens < batchTokens * BATCHES_IN_WINDOW) continue;
    await classifyWindow(window);
    [window, windowTokens] = [[], 0];
  }
  await classifyWindow(window);
}

function rowReader({ template, task }: PreparedJob, scorer: LabelScorer): (row: Row) => Promise<Pending> {
  return async (row) => {
    const { sequences, problems } = await processRow(template, row, task.input);
    const cells: Cells = "cells" in row ? row.cells : new Map();
    const described: Described = {
      row: row.number,
      query: task.queryOf(cells),
      given: task.labelsOf(cells),
      warnings: problems.filter(({ severity }) => severity === "warning").map(({ message }) => message),
    };
    const error = problems.find(({ severity }) => severity === "error");
    if (error) return { ...described, error: error.message };
    const ids = sequences[0]?.tokens.filter(({ origin }) => origin.kind !== "padding").map(({ id }) => id) ?? [];
    const fault = scorer.fault(ids);
    return fault ? { ...described, error: `The model cannot take this row: ${fault}` } : { ...described, ids };
  };
}
