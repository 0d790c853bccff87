// The problems of one file, of any of the three sorts.

import { dirname } from "node:path";
import { checkFile, checkLine, isAllKeep } from "../../core/gector/check/line";
import {
  applyRules,
  Failure,
  problem,
  Refusal,
  type Problem,
  type ProblemCode,
  type Rules,
  type Severity,
} from "../../core/problems";
import type { FileSettings } from "../../core/settings";
import { compileTemplate, fromTable, processRow } from "../../core/templates/compile";
import { placeOf } from "../../core/text/offsets";
import { count, number } from "../../core/text/phrases";
import { formOf } from "../../platform/convert";
import { openTable, readText, rereadable, sampleOf } from "../../platform/files";
import { readTagFile } from "../../platform/tag-files";
import { delimitersOf, openDialect, tagProject } from "../../platform/tag-project";
import { templateDefaults, templateHost } from "../../platform/template-host";
import { encoderFor } from "../tag-options";
import { downloads, say } from "../terminal";

/** Lines and columns count from 1, the columns in UTF-16 units. */
export interface Finding {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly end_line: number;
  readonly end_column: number;
  readonly severity: Severity;
  readonly code: ProblemCode;
  readonly message: string;
}

function inLine(file: string, line: number, { span, severity, code, message }: Problem): Finding {
  return { file, line, column: span.start + 1, end_line: line, end_column: span.end + 1, severity, code, message };
}

export async function* findingsOf(file: string, settings: FileSettings): AsyncGenerator<Finding[], void, void> {
  if (/\.lwprompt$/i.test(file)) return yield await templateFindings(file, settings);
  const path = await rereadable(file);
  const { text, encoding } = await sampleOf(path, file);
  const form = formOf(text, { delimiters: delimitersOf(settings) });
  if (form === "m2") throw new Failure(`${file} is an M2 file. Convert it to tags, and check those.`);
  if (form === "text" && /\.(csv|tsv|jsonl|ndjson|json)$/i.test(file))
    return yield* tableFindings(file, settings.rules ?? {});

  const project = tagProject(settings, await openDialect(settings), await encoderFor(settings));
  const facts = { lines: 0, allKeepLines: 0, encoding };
  for await (const { first, lines } of readTagFile(path, project.dialect.delimiters, project.encoder, say)) {
    facts.lines += lines.filter(({ items }) => items.length > 0).length;
    facts.allKeepLines += lines.filter(isAllKeep).length;
    yield lines.flatMap((line, index) => checkLine(line, project).map((found) => inLine(file, first + index, found)));
  }
  yield (await checkFile(facts, project)).map((found) => inLine(file, 1, found));
}

async function* tableFindings(file: string, rules: Rules): AsyncGenerator<Finding[], void, void> {
  for await (const row of (await openTable(file, say)).rows()) {
    if (!("error" in row)) continue;
    yield applyRules([problem("malformed-row", { start: 0, end: 0 }, row.error)], rules).map((found) =>
      inLine(file, row.line, found),
    );
  }
}

/** A problem that many rows have is reported once, for the first of them. */
async function templateFindings(file: string, settings: FileSettings): Promise<Finding[]> {
  const text = await readText(file, say);
  const host = templateHost(dirname(file), downloads, say);
  const template = await compileTemplate(text, host, { defaults: templateDefaults(settings) });
  const problems = [...template.problems];
  const ofRows = new Map<string, { found: Problem; first: number; rows: number }>();
  const { recipe } = template;
  try {
    if (recipe) {
      await fromTable(template, host, async (table) => {
        for await (const row of table.rows()) {
          for (const found of (await processRow(template, row, recipe.render)).problems) {
            const key = `${found.code} ${found.span.start}`;
            const earlier = ofRows.get(key) ?? { found, first: row.number, rows: 0 };
            if (!problems.some(({ code }) => code === found.code))
              ofRows.set(key, { ...earlier, rows: earlier.rows + 1 });
          }
        }
      });
    }
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    problems.push(error.problem);
  }
  for (const { found, first, rows } of ofRows.values()) {
    problems.push({
      ...found,
      message: `Row ${number(first)}${rows > 1 ? ` and ${count(rows - 1, "other")}` : ""}: ${found.message}`,
    });
  }
  return applyRules(problems, settings.rules ?? {}).map(({ span, severity, code, message }) => {
    const end = placeOf(text, span.end);
    return { file, ...placeOf(text, span.start), end_line: end.line, end_column: end.column, severity, code, message };
  });
}
