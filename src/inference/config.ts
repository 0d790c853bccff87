import * as z from "zod/mini";
import type { ModelFiles } from "../platform/hub/model-files";
import { readJsonFile } from "../platform/json-file";

export interface FoundConfig {
  /** Of the model's `config.json`. */
  readonly path: string;
  readonly type: string;
  /** Whether it was saved as a model that writes text. */
  readonly generates: boolean;
}

const schema = z.object({
  model_type: z._default(z.string(), "unknown"),
  architectures: z.nullish(z.array(z.string())),
});

export async function findConfig(files: ModelFiles): Promise<FoundConfig> {
  const path = (await files.fetch(["config.json"])).get("config.json");
  if (!path) throw files.lacks("config.json");
  const { model_type: type, architectures } = await readJsonFile(path, schema);
  const generates = /^m?t5$/.test(type) || /CausalLM|LMHead|ConditionalGeneration/.test(architectures?.join() ?? "");
  return { path, type, generates };
}
