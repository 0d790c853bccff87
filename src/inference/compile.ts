import { describeProblem, Failure, type Problem, type ProblemCode } from "../core/problems";
import { compileTemplate, type CompileOptions, type Template, type TemplateHost } from "../core/templates/compile";
import { PUBLISHED_PROMPT } from "../core/templates/intent/prompt";
import type { Notify } from "../platform/read";
import { settingsFor } from "../platform/settings";
import { templateDefaults } from "../platform/template-host";
import type { Job } from "../protocol/inference";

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

export function describeFor({ file, template }: Job, found: Problem): string {
  return template === undefined ? found.message : describeProblem(file, template, found);
}

/** Refuses a template that has errors, but for the one that is `tolerated`, and tells of its warnings. */
export async function compileJob(
  job: Job,
  host: TemplateHost,
  notify: Notify,
  {
    tolerated,
    ...options
  }: Pick<CompileOptions, "subjectOnly" | "labelsAreUnordered" | "labelsAreOptional"> & {
    tolerated?: ProblemCode;
  } = {},
): Promise<Template> {
  const template = await compileTemplate(job.template ?? PUBLISHED_PROMPT, host, {
    // A label column that is asked for gives the label set, whatever `labelwright.json` lists.
    defaults: {
      ...templateDefaults(await settingsFor(job.file)),
      ...(job.overrides.label_column && { labels: undefined }),
    },
    overrides: job.overrides,
    ...options,
  });
  const errors = template.problems.filter(({ severity, code }) => severity === "error" && code !== tolerated);
  const described = errors.slice(0, 10).map((found) => describeFor(job, found));
  if (errors[0]) throw new JobRefused(described.join("\n"), errors[0].code);
  for (const found of template.problems)
    if (found.severity === "warning" && !OF_TRAINING.has(found.code)) notify(describeFor(job, found));
  return template;
}
