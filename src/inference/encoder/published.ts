// A sentence encoder that is published as ONNX, run by `@huggingface/transformers` from the files that we fetched.

import { dirname } from "node:path";
import type { Tensor } from "@huggingface/transformers";
import * as z from "zod/mini";
import { Failure } from "../../core/problems";
import type { ModelFiles } from "../../platform/hub/model-files";
import { readJsonFile } from "../../platform/json-file";
import type { Device, Precision } from "../../protocol/inference";
import { cannot, loadRuntime, SESSION_OPTIONS, type Session } from "../onnx/session";
import type { Network } from "./network";

const VARIANTS = {
  fp32: { dtype: "fp32", file: "onnx/model.onnx" },
  fp16: { dtype: "fp16", file: "onnx/model_fp16.onnx" },
  int8: { dtype: "q8", file: "onnx/model_quantized.onnx" },
} as const;

/** RoBERTa's kind keeps its first two positions for padding. */
const RESERVED_POSITIONS = 2;

const schema = z.object({ max_position_embeddings: z._default(z.int(), 512) });

/** Undefined where there is no ONNX file. */
export async function publishedNetwork(files: ModelFiles, configPath: string): Promise<Network | undefined> {
  const fetchVariant = async (precision: Precision): Promise<string | undefined> => {
    const { file } = VARIANTS[precision];
    return (await files.fetch([`${file}_data`, file])).get(file);
  };
  const whole = await fetchVariant("fp32");
  if (whole === undefined) return undefined;
  return {
    weightFiles: [whole],
    maxLength: (await readJsonFile(configPath, schema)).max_position_embeddings - RESERVED_POSITIONS,
    feeds: () => ({}),
    async open(device, precision) {
      if (!(await fetchVariant(precision))) throw files.lacks(`${VARIANTS[precision].file}. Use the precision fp32`);
      return openPublished(dirname(configPath), device, precision);
    },
  };
}

async function openPublished(folder: string, device: Device, precision: Precision): Promise<Session> {
  await loadRuntime();
  const { AutoModel, env, LogLevel, Tensor } = await import("@huggingface/transformers");
  // Its own downloads ignore HF_HOME, HF_ENDPOINT and proxies, and its log would print users' tokens.
  Object.assign(env, { allowRemoteModels: false, useFSCache: false, logLevel: LogLevel.NONE });
  const model = await AutoModel.from_pretrained(folder, {
    device,
    dtype: VARIANTS[precision].dtype,
    local_files_only: true,
    session_options: { ...SESSION_OPTIONS },
  }).catch(cannot(device, "load"));

  return {
    release: async () => void (await model.dispose()),
    async run({ input_ids: ids, attention_bias: bias, pooling }) {
      if (!ids || !bias || !pooling) throw new Error("An encoder's input is missing.");
      const integers = (values: ArrayLike<number>, of: (value: number) => bigint): Tensor =>
        new Tensor("int64", BigInt64Array.from(values, of), [...ids.shape]);
      const inputs = {
        input_ids: integers(ids.data, BigInt),
        attention_mask: integers(bias.data, (value) => BigInt(value === 0)),
      };
      const outputs = (await model.forward(inputs).catch(cannot(device, "run"))) as Record<string, Tensor | undefined>;
      if (outputs.sentence_embedding) return outputs.sentence_embedding.to("float32").data as Float32Array;
      const states = outputs.last_hidden_state ?? outputs.token_embeddings;
      if (!states) throw new Failure(`${folder} is no sentence encoder: it gives ${Object.keys(outputs).join(", ")}.`);
      return pooled(states.to("float32"), pooling.data);
    },
  };
}

function pooled(states: Tensor, weights: Float32Array | Int32Array): Float32Array {
  const [rows = 0, length = 0, width = 0] = states.dims;
  const [values, sums] = [states.data as Float32Array, new Float32Array(rows * width)];
  weights.forEach((weight, token) => {
    const start = Math.floor(token / length) * width;
    for (let at = 0; weight > 0 && at < width; at++)
      sums[start + at] = (sums[start + at] ?? 0) + (values[token * width + at] ?? 0);
  });
  return sums;
}
