// The labelled rows that a job learns from.

import { basename } from "node:path";
import type { Subject } from "../core/classify/subject";
import { MOST_CHARACTERS, MOST_EXAMPLES, type Labelled } from "../core/learner/learner";
import { sampler } from "../core/learner/sampling";
import { Failure, Refusal } from "../core/problems";
import { columnsOf } from "../core/tables/columns";
import { findColumn, type Cells, type Row } from "../core/tables/row";
import type { Table } from "../core/tables/table";
import { compileTemplate, type TemplateHost, type Values } from "../core/templates/compile";
import { PUBLISHED_PROMPT } from "../core/templates/intent/prompt";
import { detached } from "../core/text/lines";
import { count, number, quoteAll } from "../core/text/phrases";
import type { Notify } from "../platform/read";
import { settingsFor } from "../platform/settings";
import { templateDefaults } from "../platform/template-host";
import type { ClassifyJob } from "../protocol/inference";

export interface Example extends Labelled {
  /** Missing for one that came as a bare text. */
  readonly cells?: Cells;
}

export interface ExampleTable {
  readonly table: Table;
  readonly subject: Subject;
  /** Whether its labels come from a list, so that a number can stand for a place in it. */
  readonly hasOrder?: boolean;
}

/** The row's query, or why it has none. */
export function queryIn(
  row: Row,
  subject: Subject,
): { text: string; cells: Cells } | { error: string; isEmpty?: boolean } {
  if ("error" in row) return row;
  try {
    return { text: subject.queryOf(row.cells), cells: row.cells };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { error: error.problem.message, isEmpty: error.problem.code === "empty-query" };
  }
}

/** As a learner keeps it. */
export const keptText = (text: string): string => detached(text.trim().slice(0, MOST_CHARACTERS));

/** Its columns are those that the job names, where it has them, and otherwise its own or guessed. */
export async function openExamples(
  job: ClassifyJob,
  path: string,
  host: TemplateHost,
  named: Values,
): Promise<ExampleTable> {
  const table = await host.table(path);
  const columns = columnsOf(await table.sample());
  const own = templateDefaults(await settingsFor(path));
  const column = (key: "text_column" | "label_column"): string | undefined =>
    [named[key], own[key]].map((name) => findColumn(columns, String(name))).find(Boolean);
  const [, body = ""] = /^---[ \t]*\r?\n[^]*?^---[ \t]*(?:\r?\n|$)([^]*)/m.exec(job.template ?? "") ?? [];
  const labels = named.labels ?? (job.overrides.label_column ? undefined : own.labels);
  const { subject, problems } = await compileTemplate(PUBLISHED_PROMPT + body, host, {
    overrides: {
      data: path,
      labels,
      text_column: column("text_column"),
      label_column: column("label_column"),
    },
    subjectOnly: true,
  });
  if (subject?.labelColumn !== undefined)
    return { table, subject, hasOrder: labels !== undefined || table.labelNames.has(subject.labelColumn) };
  const error = problems.find(({ severity }) => severity === "error");
  const cause =
    error && !error.message.startsWith("There are no labels:")
      ? error.message
      : `None of its columns, ${quoteAll(columns)}, is known to hold labels. Name one with --label-column.`;
  throw new Failure(`${table.name} gives no examples. ${cause}`);
}

/** Says what it leaves out. */
export async function readExamples(
  { table, subject }: ExampleTable,
  labels: readonly string[],
  notify: Notify,
  signal: AbortSignal,
): Promise<Example[]> {
  const [known, name] = [new Set(labels), basename(table.name)];
  const strangers = new Set<string>();
  const skipped = { strange: 0, unreadable: 0, first: "" };
  const exampleIn = (row: Row, counts: boolean): Example | undefined => {
    signal.throwIfAborted();
    const given = "cells" in row ? subject.labelsOf(row.cells) : undefined;
    if (given?.length === 0) return undefined;
    const [query, own] = [queryIn(row, subject), given?.filter((label) => known.has(label)) ?? []];
    if ("text" in query && own.length > 0) return { ...query, labels: own };
    if (!counts) return undefined;
    if ("error" in query)
      [skipped.unreadable, skipped.first] = [
        skipped.unreadable + 1,
        skipped.first || `Row ${row.number}: ${query.error}`,
      ];
    else skipped.strange++;
    if ("text" in query && strangers.size < 100) for (const label of given ?? []) strangers.add(label);
    return undefined;
  };

  let total = 0;
  for await (const row of table.rows()) if (exampleIn(row, true)) total++;
  const isTaken = sampler(total, MOST_EXAMPLES);
  const examples: Example[] = [];
  for await (const row of table.rows()) {
    const example = exampleIn(row, false);
    // Only a prompt of the user's own needs more of a row than its text.
    if (example && isTaken())
      examples.push({
        text: keptText(example.text),
        labels: example.labels,
        cells: subject.ownPrompt && example.cells,
      });
  }

  if (skipped.unreadable > 0) notify(`Left out: ${count(skipped.unreadable, "example")} of ${name}. ${skipped.first}`);
  if (skipped.strange > 0)
    notify(`Left out: ${count(skipped.strange, "example")} of ${name} with other labels, ${quoteAll(strangers)}.`);
  if (total > MOST_EXAMPLES)
    notify(`${number(MOST_EXAMPLES)} of the ${number(total)} examples in ${name} are used, drawn from all over it.`);
  if (total === 0) notify(`${name} has no row with one of the labels, so there is nothing to learn from.`);
  return examples;
}
