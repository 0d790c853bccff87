import { Failure, messageOf } from "../../core/problems";
import type { Device } from "../../protocol/inference";
import type { OnnxModel } from "./graph";

export interface Feed {
  readonly data: Float32Array | Int32Array;
  readonly shape: readonly number[];
}

export type Feeds = Readonly<Record<string, Feed>>;

/** A model with one float output, loaded on one device. */
export interface Session {
  run(feeds: Feeds): Promise<Float32Array>;
  release(): Promise<void>;
}

/** Failures reach us as exceptions; the runtime's own log would only repeat them on standard error. */
const FATAL_ONLY = 4;

export async function openSession(model: OnnxModel, device: Device): Promise<Session> {
  // ONNX Runtime reports usage to its makers unless this is set before it loads.
  process.env.ORT_DISABLE_TELEMETRY = "1";
  const ort = await import("onnxruntime-node").catch((error: unknown) => {
    throw new Failure(`ONNX Runtime does not load on ${process.platform} ${process.arch}: ${essenceOf(error)}`);
  });
  const cannot =
    (action: string) =>
    (error: unknown): never => {
      throw new Failure(`The device ${device} cannot ${action} the model: ${essenceOf(error)}`);
    };
  ort.env.logLevel = "fatal";
  const session = await ort.InferenceSession.create(model.bytes, {
    executionProviders: [device],
    logSeverityLevel: FATAL_ONLY,
    // Inputs change shape from batch to batch, and DirectML forbids the pattern anyway.
    enableMemPattern: false,
    extra: { session: { model_external_initializers_file_folder_path: model.weightsFolder } },
  }).catch(cannot("load"));

  return {
    async run(feeds) {
      const tensors = Object.entries(feeds).map(([name, { data, shape }]) => {
        const tensor =
          data instanceof Int32Array ? new ort.Tensor("int32", data, shape) : new ort.Tensor("float32", data, shape);
        return [name, tensor] as const;
      });
      const outputs = await session.run(Object.fromEntries(tensors)).catch(cannot("run"));
      return Object.values(outputs)[0]?.data as Float32Array;
    },
    release: () => session.release(),
  };
}

/** The runtime's messages open with C++ file names and signatures. */
function essenceOf(error: unknown): string {
  const message = messageOf(error).trim().split("\n")[0] ?? "";
  return message.slice(Math.max(0, message.search(/Failed to (get|load|create)\b/))).replace(/\.?\s*$/, ".");
}
