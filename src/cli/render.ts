import type { Command } from "commander";
import { Failure, Refusal } from "../core/problems";
import { isInShard, type Shard } from "../core/shard";
import { fromTable, processRow } from "../core/templates/compile";
import { refusalOf, type ModelInput } from "../core/tokens/model-input";
import { recordOf } from "../core/tokens/record";
import { Failures, problemsKey } from "./failures";
import { shardOption } from "./options";
import { DATA_OPTION, openTemplate, recipeOf, type OpenedTemplate, type TemplateFlags } from "./template-file";
import { print, say, signal } from "./terminal";

interface Flags extends TemplateFlags {
  shard?: Shard;
}

export function addRender(program: Command): void {
  program
    .command("render")
    .description("print the tokens that a template makes of each row, and what it cuts, as JSON Lines")
    .argument("<template>", "a *.lwprompt file")
    .option(...DATA_OPTION)
    .option("--tokenizer <name>", "a hub name or a folder to use in place of the template's")
    .addOption(shardOption())
    .action(async (file: string, flags: Flags) => {
      process.exitCode = await render(file, flags);
    });
}

export async function* renderedRows(
  opened: OpenedTemplate,
  failures: Failures,
  shard: Shard | undefined,
): AsyncGenerator<{ row: number; input: ModelInput; isRefused: boolean }> {
  const { template, host } = opened;
  const recipe = recipeOf(opened);
  try {
    const table = await fromTable(template, host, (own) => Promise.resolve(own));
    for await (const row of table.rows()) {
      signal.throwIfAborted();
      if (!isInShard(row.number, shard)) continue;
      const input = await processRow(template, row, recipe.render);
      const refusal = refusalOf(input);
      if (refusal) failures.add(`${table.name}:${row.line}`, refusal.message);
      yield { row: row.number, input, isRefused: refusal !== undefined };
    }
  } catch (error) {
    throw error instanceof Refusal ? new Failure(opened.describe(error.problem)) : error;
  }
}

async function render(file: string, flags: Flags): Promise<number> {
  const opened = await openTemplate(file, flags, { measuresUncut: false });
  const failures = new Failures("row");
  let total = 0;
  for await (const { row, input, isRefused } of renderedRows(opened, failures, flags.shard)) {
    total++;
    await print(`${JSON.stringify({ row, ...recordOf(input), ...(!isRefused && problemsKey(input.problems)) })}\n`);
  }
  if (total === 0 && !flags.shard) say("The table has no rows.");
  return failures.exitCode(total);
}
