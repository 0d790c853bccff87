import type { Command } from "commander";
import { predictionRecord } from "../core/classify/prediction";
import { jobOf, runJob, withClassifyOptions, type ClassifyFlags } from "./classifying";
import { print } from "./terminal";

export function addClassify(program: Command): void {
  withClassifyOptions(program.command("classify"))
    .description("print each row's label and the likeliest labels with their probabilities, as JSON Lines")
    .action(async (file: string, flags: ClassifyFlags) => {
      process.exitCode = await runJob(await jobOf(file, flags), {
        prints: true,
        take: (rows) => print(rows.map((row) => `${JSON.stringify(predictionRecord(row))}\n`).join("")),
      });
    });
}
