import { resolve } from "node:path";
import type { SingleBar } from "cli-progress";
import type { Command } from "commander";
import { MAX_LABELS } from "../core/classify/labels";
import { predictionRecord } from "../core/classify/prediction";
import { DECODINGS, type Decoding } from "../core/classify/scoring";
import { Failure } from "../core/problems";
import { DEFAULT_MODEL } from "../core/settings";
import { count, quote } from "../core/text/phrases";
import { MAX_BUDGET } from "../core/tokens/sequence";
import { readText } from "../platform/files";
import { DEVICE_CHOICES, type ClassifyJob, type DeviceChoice, type JobEvent } from "../protocol/inference";
import { choice, modelFlag, pathFlag, wholeNumber } from "./options";
import { Failures } from "./failures";
import { isTemplateFile } from "./template-file";
import { downloads, progressBar, say, signal, print } from "./terminal";

interface Flags {
  data?: string;
  textColumn?: string;
  labelColumn?: string;
  labels?: string;
  model?: string;
  maxLength?: number;
  decode: Decoding;
  device: DeviceChoice;
  top: number;
}

export function addClassify(program: Command): void {
  program
    .command("classify")
    .description("print each row's label and the likeliest labels with their probabilities, as JSON Lines")
    .argument("<file>", "a table (- for standard input), or a *.lwprompt template of kind intent")
    .option("--data <file>", "a table to use in place of the template's")
    .option("--text-column <name>", "the column to classify (default: guessed)")
    .option("--label-column <name>", "the column that gives the label set (default: guessed)")
    .option("--labels <file>", "the labels: a JSON array, or one name a line")
    .option("--model <name>", `a T5 checkpoint: a hub name or a folder (default: ${DEFAULT_MODEL})`)
    .option("--max-length <n>", "tokens in the model's input (default: 512)", wholeNumber(MAX_BUDGET))
    .addOption(choice("--engine <engine>", "how to classify", ["auto", "generate"]))
    .addOption(choice("--decode <mode>", "the likeliest label, or the likeliest token at each step", DECODINGS))
    .addOption(choice("--device <device>", "where to run the model", DEVICE_CHOICES))
    .addOption(choice("--precision <precision>", "the arithmetic", ["auto", "fp32"]))
    .option("--top <k>", "how many labels to rank", wholeNumber(MAX_LABELS), 5)
    .action(async (file: string, flags: Flags) => {
      process.exitCode = await classify(await jobOf(file, flags));
    });
}

async function jobOf(file: string, flags: Flags): Promise<ClassifyJob> {
  const isTemplate = isTemplateFile(file);
  if (!isTemplate && flags.data !== undefined)
    throw new Failure(`--data goes with a template, and ${file} is a table.`);
  return {
    file: resolve(file),
    template: isTemplate ? await readText(file, say) : undefined,
    overrides: {
      data: pathFlag(isTemplate ? flags.data : file),
      labels: pathFlag(flags.labels),
      model: await modelFlag(flags.model),
      text_column: flags.textColumn,
      label_column: flags.labelColumn,
      input_max_length: flags.maxLength?.toString(),
    },
    decode: flags.decode,
    device: flags.device,
    top: flags.top,
  };
}

async function classify(job: ClassifyJob): Promise<number> {
  const { runClassifyJob } = await import("../inference/classify");
  const failures = new Failures("row");
  let total = 0;
  let description = "";
  let bar: SingleBar | undefined;

  async function emit(event: JobEvent): Promise<void> {
    switch (event.type) {
      case "note":
        return say(event.message);
      case "loading":
        description = `${event.textColumn === undefined ? "" : `column ${quote(event.textColumn)}, `}${count(event.labels.length, "label")}, ${event.model}`;
        return;
      case "started":
        total = event.total;
        say(`${count(total, "row")}, ${description} on ${event.device.name}. ${event.device.reason}`);
        // Results on the same terminal are progress enough.
        if (!process.stdout.isTTY) bar = progressBar("Classifying", total);
        return;
      case "rows":
        for (const row of event.rows) if ("error" in row) failures.add(`Row ${row.row}`, row.error);
        bar?.increment(event.rows.length);
        return print(event.rows.map((row) => `${JSON.stringify(predictionRecord(row))}\n`).join(""));
      default:
    }
  }
  await runClassifyJob(job, { downloads, signal, loadModel: (load, ...which) => load(...which), emit }).finally(() =>
    bar?.stop(),
  );
  return failures.exitCode(total);
}
