import { dirname } from "node:path";
import type { ClassificationTask } from "../core/classify/task";
import { describeProblem, Failure, type ProblemCode } from "../core/problems";
import type { Row } from "../core/tables/row";
import { Table } from "../core/tables/table";
import { compileTemplate, type Template, type TemplateHost } from "../core/templates/compile";
import type { Notify } from "../platform/files";
import type { Downloads } from "../platform/hub/model-files";
import { settingsFor } from "../platform/settings";
import { templateDefaults, templateHost } from "../platform/template-host";
import type { ClassifyJob } from "../protocol/inference";

/** A bare table is classified as if this template stood beside it. */
const PUBLISHED_PROMPT = "---\nkind: intent\n---\n";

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

/** Everything but the model, so that a job which cannot work is refused before a large download. */
export async function prepareJob(job: ClassifyJob, downloads: Downloads, notify: Notify): Promise<PreparedJob> {
  const host: TemplateHost = templateHost(dirname(job.file), downloads, notify);
  const template = await compileTemplate(job.template ?? PUBLISHED_PROMPT, host, {
    defaults: templateDefaults(await settingsFor(job.file)),
    overrides: job.overrides,
  });
  const describe = (found: Template["problems"][number]): string =>
    job.template === undefined ? found.message : describeProblem(job.file, job.template, found);
  const errors = template.problems.filter(({ severity }) => severity === "error");
  if (errors[0]) throw new JobRefused(errors.slice(0, 10).map(describe).join("\n"), errors[0].code);
  for (const warning of template.problems) notify(describe(warning));

  const task = template.recipe?.task;
  if (!task)
    throw new Failure(`${job.file} is a template of kind ${template.settings?.kind}; only kind intent classifies.`);
  if (job.queries) return { template, task, table: tableOf(job.queries, task) };
  const data = template.settings?.data;
  if (data === undefined) throw new Failure(`${job.file} names no table: add \`data\`, or give --data.`);
  return { template, task, table: await host.table(data) };
}

function tableOf(queries: readonly string[], { textColumn }: ClassificationTask): Table {
  const rows = queries.map((query, index): Row => ({
    number: index + 1,
    line: index + 1,
    cells: new Map([[textColumn, query]]),
  }));
  return new Table("the queries", () => rows);
}
