import { dirname } from "node:path";
import type { Command } from "commander";
import { describeProblem, Refusal } from "../core/problems";
import { compileTemplate, fromTable, processRow } from "../core/templates/compile";
import { refusalOf, type ModelInput } from "../core/tokens/model-input";
import { cutsOf } from "../core/tokens/summary";
import { readText } from "../platform/files";
import { settingsFor } from "../platform/settings";
import { templateDefaults, templateHost } from "../platform/template-host";
import { modelFlag, pathFlag } from "./options";
import { Failures, problemsKey } from "./failures";
import { downloads, EXIT, print, say } from "./terminal";

interface Flags {
  data?: string;
  tokenizer?: string;
}

export function addRender(program: Command): void {
  program
    .command("render")
    .description("print the tokens that a template makes of each row, and what it cuts, as JSON Lines")
    .argument("<template>", "a *.lwprompt file")
    .option("--data <file>", "a table to use in place of the template's, or - for standard input")
    .option("--tokenizer <name>", "a hub name or a folder to use in place of the template's")
    .action(async (file: string, flags: Flags) => {
      process.exitCode = await render(file, flags);
    });
}

async function render(file: string, flags: Flags): Promise<number> {
  const text = await readText(file, say);
  const host = templateHost(dirname(file), downloads, say);
  const template = await compileTemplate(text, host, {
    defaults: templateDefaults(await settingsFor(file)),
    overrides: { data: pathFlag(flags.data), tokenizer: await modelFlag(flags.tokenizer) },
  });
  for (const found of template.problems) say(describeProblem(file, text, found));
  const { recipe } = template;
  if (!recipe) return EXIT.couldNotRun;

  const failures = new Failures("row");
  let total = 0;
  try {
    await fromTable(template, host, async (table) => {
      for await (const row of table.rows()) {
        total++;
        const input = await processRow(template, row, recipe.render);
        const refusal = refusalOf(input);
        if (refusal) failures.add(`${table.name}:${row.line}`, refusal.message);
        await print(
          `${JSON.stringify({ row: row.number, ...(refusal ? { error: refusal.message } : recordOf(input)) })}\n`,
        );
      }
    });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    say(describeProblem(file, text, error.problem));
    return EXIT.couldNotRun;
  }
  if (total === 0) say("The table has no rows.");
  return failures.exitCode(total);
}

/** The arrays under the training code's names for them, and then what it would not tell. */
function recordOf({ sequences, figures, problems }: ModelInput): object {
  const record: Record<string, unknown> = {};
  for (const { idsKey, tokens, tracks } of sequences)
    Object.assign(record, { [idsKey]: tokens.map(({ id }) => id) }, tracks);
  for (const figure of figures) if (figure.shape === "list") record[figure.name] = figure.values;
  const dropped = sequences.flatMap((sequence) =>
    cutsOf(sequence).map(({ kind, from, text, reason }) => ({
      sequence: sequence.name,
      field: kind === "field" ? from : null,
      text,
      reason,
    })),
  );
  return { ...record, text: sequences[0]?.text, dropped, ...problemsKey(problems) };
}
