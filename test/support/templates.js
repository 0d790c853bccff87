import { Failure } from "../../src/core/problems";
import { readRows } from "../../src/core/tables/read";
import { Table } from "../../src/core/tables/table";
import { compileTemplate, processRow } from "../../src/core/templates/compile";
import { tokenizer } from "./tokenizers";

export async function* chunksOf(...chunks) {
  yield* chunks;
}

/** Compiles a template whose `data` is `rows.jsonl`, and renders its first row. Problems come with the text they mark. */
export async function renderFirst(text, rows, files = {}) {
  const table = new Table("rows.jsonl", () =>
    readRows(chunksOf(rows.map((row) => JSON.stringify(row)).join("\n")), "rows.jsonl"),
  );
  const readText = async (path) => files[path] ?? Promise.reject(new Failure(`Cannot read ${path}.`));
  const template = await compileTemplate(text, { tokenizer, table: async () => table, readText });
  const input = template.recipe && (await processRow(template, await table.row(1), template.recipe.render));
  const problems = [...template.problems, ...(input?.problems ?? [])];
  return {
    template,
    input,
    problems: problems.map(({ code, span, message }) => [code, text.slice(span.start, span.end), message]),
  };
}
