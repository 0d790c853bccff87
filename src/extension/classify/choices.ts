// The questions that change a classification job.

import { basename, dirname } from "node:path";
import * as vscode from "vscode";
import { parseLabelList } from "../../core/classify/labels";
import { head, quoteAll } from "../../core/text/phrases";
import { MAX_BUDGET } from "../../core/tokens/sequence";
import { readText } from "../../platform/files";
import { DEVICE_CHOICES, type ClassifyJob, type DeviceChoice } from "../../protocol/inference";
import type { ClassifySetting } from "../../protocol/webview";
import { askForNumber } from "../commands";
import { modelChoices, pick, typedModel, type Choice } from "../pick";

const RECENT_LABELS = "recentLabels";

export const MODELS = {
  "google/flan-t5-small": "308 MB, the fastest",
  "google/flan-t5-base": "990 MB, more accurate",
};

const DEVICES: Record<DeviceChoice, string> = {
  auto: "a GPU where there is one, else the CPU",
  cpu: "",
  cuda: "NVIDIA on Linux; needs CUDA's libraries",
  webgpu: "any GPU, through Vulkan, Metal or Direct3D",
  dml: "DirectML, on Windows",
  coreml: "on macOS",
};

/** What the last run found out. */
export interface Known {
  readonly model?: string;
  readonly columns?: readonly string[];
}

/** The job with one setting changed, or undefined where the user backs out. */
export async function changeJob(
  job: ClassifyJob,
  setting: ClassifySetting,
  known: Known,
  memory: vscode.Memento,
): Promise<ClassifyJob | undefined> {
  const override = (key: string, value: string | readonly string[] | undefined): ClassifyJob | undefined =>
    value === undefined ? undefined : { ...job, overrides: { ...job.overrides, [key]: value } };
  switch (setting) {
    case "labels":
      return override("labels", await pickLabels(memory));
    case "model":
      return override(
        "model",
        await pick("The model", modelChoices(MODELS, known.model, dirname(job.file)), typedModel),
      );
    case "text-column": {
      const columns = (known.columns ?? []).map((name) => ({ label: name, choose: () => name }));
      return override("text_column", await pick("The column to classify", columns));
    }
    case "length": {
      const prompt = "Tokens in the model's input. T5 was trained on 512, and is slower and less sure beyond that";
      return override("input_max_length", (await askForNumber(prompt, 1024, MAX_BUDGET))?.toString());
    }
    case "device": {
      const devices = DEVICE_CHOICES.map((name) => ({ label: name, description: DEVICES[name], choose: () => name }));
      const device = await pick("The device", devices);
      return device && { ...job, device };
    }
  }
}

function splitLabels(text: string): string[] {
  return text.split(",").flatMap((name) => name.trim() || []);
}

export async function pickLabels(memory: vscode.Memento): Promise<string[] | undefined> {
  const recent = memory.get<string[]>(RECENT_LABELS);
  const choices: Choice<string[]>[] = [
    ...(recent ? [{ label: head(recent.join(", "), 100), description: "used last", choose: () => recent }] : []),
    {
      label: "$(edit) Type the labels…",
      async choose() {
        const text = await vscode.window.showInputBox({
          prompt: "The labels, with commas between them",
          placeHolder: "refund, delivery, account",
          value: recent?.join(", "),
          ignoreFocusOut: true,
          validateInput: (value) => (splitLabels(value).length > 1 ? undefined : "Name two labels or more."),
        });
        return text === undefined ? undefined : splitLabels(text);
      },
    },
    {
      label: "$(file) A file of labels…",
      description: "a JSON array, or one name a line",
      async choose() {
        const [file] = (await vscode.window.showOpenDialog({ title: "A file of labels" })) ?? [];
        return file && parseLabelList(await readText(file.fsPath), basename(file.fsPath));
      },
    },
  ];
  const labels = await pick("The labels to choose from, with commas between them", choices, (text) => ({
    label: text,
    description: quoteAll(splitLabels(text)),
    choose: () => splitLabels(text),
  }));
  if (labels) await memory.update(RECENT_LABELS, labels);
  return labels;
}
