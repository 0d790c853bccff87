import type { Command } from "commander";
import { Failure, Refusal } from "../core/problems";
import { fromTable, processRow } from "../core/templates/compile";
import { refusalOf } from "../core/tokens/model-input";
import { recordOf } from "../core/tokens/record";
import { Failures, problemsKey } from "./failures";
import { DATA_OPTION, openTemplate, recipeOf, type TemplateFlags } from "./template-file";
import { print, say, signal } from "./terminal";

export function addRender(program: Command): void {
  program
    .command("render")
    .description("print the tokens that a template makes of each row, and what it cuts, as JSON Lines")
    .argument("<template>", "a *.lwprompt file")
    .option(...DATA_OPTION)
    .option("--tokenizer <name>", "a hub name or a folder to use in place of the template's")
    .action(async (file: string, flags: TemplateFlags) => {
      process.exitCode = await render(file, flags);
    });
}

async function render(file: string, flags: TemplateFlags): Promise<number> {
  const opened = await openTemplate(file, flags, { measuresUncut: false });
  const { template, host } = opened;
  const recipe = recipeOf(opened);
  const failures = new Failures("row");
  let total = 0;
  try {
    await fromTable(template, host, async (table) => {
      for await (const row of table.rows()) {
        signal.throwIfAborted();
        total++;
        const input = await processRow(template, row, recipe.render);
        const refusal = refusalOf(input);
        if (refusal) failures.add(`${table.name}:${row.line}`, refusal.message);
        await print(
          `${JSON.stringify({ row: row.number, ...recordOf(input), ...(!refusal && problemsKey(input.problems)) })}\n`,
        );
      }
    });
  } catch (error) {
    throw error instanceof Refusal ? new Failure(opened.describe(error.problem)) : error;
  }
  if (total === 0) say("The table has no rows.");
  return failures.exitCode(total);
}
