import { dirname } from "node:path";
import type { ClassificationTask } from "../core/classify/task";
import { describeProblem, Failure, type Problem, type ProblemCode } from "../core/problems";
import { columnsOf } from "../core/tables/columns";
import { findColumn, noSuchColumn, type Row } from "../core/tables/row";
import { Table } from "../core/tables/table";
import { compileTemplate, type Template, type TemplateHost } from "../core/templates/compile";
import { PUBLISHED_PROMPT } from "../core/templates/intent/prompt";
import { quote } from "../core/text/phrases";
import type { Notify } from "../platform/files";
import type { Downloads } from "../platform/hub/model-files";
import { settingsFor } from "../platform/settings";
import { templateDefaults, templateHost } from "../platform/template-host";
import type { ClassifyJob, Job } from "../protocol/inference";

/** These do not bear on a prediction. */
const OF_TRAINING: ReadonlySet<ProblemCode> = new Set(["label-cut", "pad-is-end-token"]);

/** A job that its template, labels or columns rule out. */
export class JobRefused extends Failure {
  constructor(
    message: string,
    readonly code: ProblemCode,
  ) {
    super(message);
  }
}

export interface PreparedJob {
  readonly template: Template;
  readonly task: ClassificationTask;
  readonly table: Table;
}

/** Refuses a template that has errors, and tells of its warnings. */
export async function compileJob(
  job: Job,
  downloads: Downloads,
  notify: Notify,
): Promise<{ template: Template; host: TemplateHost }> {
  const host = templateHost(dirname(job.file), downloads, notify);
  const template = await compileTemplate(job.template ?? PUBLISHED_PROMPT, host, {
    // A label column that is asked for gives the label set, whatever `labelwright.json` lists.
    defaults: {
      ...templateDefaults(await settingsFor(job.file)),
      ...(job.overrides.label_column && { labels: undefined }),
    },
    overrides: job.overrides,
  });
  const describe = (found: Problem): string =>
    job.template === undefined ? found.message : describeProblem(job.file, job.template, found);
  const errors = template.problems.filter(({ severity }) => severity === "error");
  if (errors[0]) throw new JobRefused(errors.slice(0, 10).map(describe).join("\n"), errors[0].code);
  for (const found of template.problems)
    if (found.severity === "warning" && !OF_TRAINING.has(found.code)) notify(describe(found));
  return { template, host };
}

/** Everything but the model, so that a job which cannot work is refused before a large download. */
export async function prepareJob(job: ClassifyJob, downloads: Downloads, notify: Notify): Promise<PreparedJob> {
  const { template, host } = await compileJob(job, downloads, notify);
  const labelColumn = job.overrides.label_column?.toString();
  const task = template.recipe?.task;
  if (!task)
    throw new Failure(`${job.file} is a template of kind ${template.settings?.kind}; only kind intent classifies.`);
  if (task.labels.length === 1)
    notify(`There is one label, ${quote(task.labels[0]?.name ?? "")}, so every row gets it.`);
  if (job.queries) return { template, task, table: tableOf(job.queries, task) };
  const data = template.settings?.data;
  if (data === undefined) throw new Failure(`${job.file} names no table: add \`data\`, or give --data.`);
  const table = await host.table(data);
  const columns = columnsOf(await table.sample());
  if (labelColumn && columns.length > 0 && !findColumn(columns, labelColumn))
    throw new Failure(noSuchColumn(columns, labelColumn));
  if (/\S+ \S+ \S+/.test(task.textColumn ?? "") && job.overrides.text_column === undefined) {
    notify(
      `The first line of ${table.name}, ${quote(task.textColumn ?? "")}, is read as the header and is not classified.`,
    );
  }
  return { template, task, table };
}

function tableOf(queries: readonly string[], task: ClassificationTask): Table {
  const rows = queries.map((query, index): Row => ({
    number: index + 1,
    line: index + 1,
    cells: task.rowOf(query),
  }));
  return new Table("the queries", () => rows);
}
