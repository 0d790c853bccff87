import { predict, type ClassifiedRow } from "../core/classify/prediction";
import { columnsOf } from "../core/tables/columns";
import type { Row } from "../core/tables/row";
import type { ClassifyJob } from "../protocol/inference";
import { planFor } from "./engines/choose";
import type { Engine } from "./engines/engine";
import { queryIn } from "./examples";
import type { JobContext } from "./job";
import { prepareJob, type PreparedJob } from "./prepare";

/** The first rows come in smaller lots, so that there is something to see at once. */
const FIRST_ROWS = 48;
const MOST_CHARACTERS_AT_ONCE = 2e6;

/** Emits every row's result, in the table's order. */
export async function runClassifyJob(asked: ClassifyJob, context: JobContext): Promise<void> {
  await classifyPrepared(await prepareJob(asked, context), context);
}

export async function classifyPrepared(prepared: PreparedJob, context: JobContext): Promise<void> {
  const { job, subject, table } = prepared;
  const total = await table.count();
  const plan = await planFor(prepared, context);
  const threshold = job.threshold ?? prepared.settings.threshold;
  await context.emit({
    type: "loading",
    engine: plan.engine,
    model: plan.model,
    labels: subject.labels,
    threshold,
    examples: prepared.examples.length,
    examplesFile: prepared.examplesPath,
    table: prepared.tablePath,
    textColumn: subject.textColumn,
    predictionColumn: subject.predictionColumn,
    columns: columnsOf(await table.sample()),
  });
  const engine = await plan.start();
  try {
    await context.emit({ type: "started", device: engine.device, total });
    let [window, characters, size]: [Row[], number, number] = [[], 0, Math.min(FIRST_ROWS, engine.rowsAtOnce)];
    const flush = async (): Promise<void> => {
      await context.emit({ type: "rows", rows: await classifyRows(window, engine, prepared, threshold) });
      [window, characters, size] = [[], 0, Math.min(8 * size, engine.rowsAtOnce)];
    };
    for await (const row of table.rows()) {
      context.signal.throwIfAborted();
      window.push(row);
      for (const value of "cells" in row ? row.cells.values() : [])
        if (typeof value === "string") characters += value.length;
      if (window.length >= size || characters > MOST_CHARACTERS_AT_ONCE) await flush();
    }
    if (window.length > 0) await flush();
  } finally {
    await engine.close?.();
  }
}

async function classifyRows(
  rows: readonly Row[],
  engine: Engine,
  { job, subject, isExample }: PreparedJob,
  threshold: number | undefined,
): Promise<ClassifiedRow[]> {
  const read = rows.map((row) => ({ row, query: queryIn(row, subject) }));
  const answers = await engine.answer(
    read.flatMap(({ row, query }) =>
      "error" in query ? [] : { ...query, isExample: isExample(row.number, query.cells) },
    ),
  );
  let next = 0;
  return read.map(({ row, query }): ClassifiedRow => {
    const described = { row: row.number, given: "cells" in row ? subject.labelsOf(row.cells) : [] };
    if ("error" in query) return { ...described, query: "", warnings: [], error: query.error };
    const answer = answers[next++] ?? { error: "The engine gave no answer." };
    const outcome =
      "error" in answer ? { error: answer.error } : predict(subject.labels, answer, { ...job, threshold });
    return { ...described, query: query.text, warnings: answer.warnings ?? [], ...outcome };
  });
}
