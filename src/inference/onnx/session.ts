import type * as Runtime from "onnxruntime-node";
import { Failure, messageOf } from "../../core/problems";
import type { Device } from "../../protocol/inference";
import type { OnnxModel } from "./graph";

export interface Feed {
  readonly data: Float32Array | Int32Array;
  readonly shape: readonly number[];
}

export type Feeds = Readonly<Record<string, Feed>>;

/** Added to an attention score to rule it out. Infinity would turn into NaN on some GPUs. */
export const HIDDEN = -1e9;

/** A model with one float output, loaded on one device. */
export interface Session {
  readonly run: (feeds: Feeds) => Promise<Float32Array>;
  /** Present where a second batch can run at the same time. */
  readonly runBeside?: Session["run"];
  release(): Promise<void>;
}

/** A smaller batch may still fit. */
export class OutOfMemory extends Failure {}

const DAMAGED = /Protobuf parsing failed/;
/** How the CPU's arena, CUDA, DirectML and Dawn each put it. */
const NO_MEMORY =
  /failed to allocate|bad[_ ]alloc|out ?of ?memory|ALLOC_FAILED|8007000E|not enough memory|is smaller than requested bytes|exceeds the max|larger than the maximum/i;

export const SESSION_OPTIONS = {
  // Failures reach us as exceptions; the runtime's own log would only repeat them on standard error.
  logSeverityLevel: 4,
  // Inputs change shape from batch to batch, and DirectML forbids the pattern anyway.
  enableMemPattern: false,
  // Each session has its own threads, which would otherwise spin on while another session or the tokenizer works.
  extra: { session: { force_spinning_stop: "1" } },
} as const;

export async function loadRuntime(): Promise<typeof Runtime> {
  // ONNX Runtime reports usage to its makers unless this is set before it loads.
  process.env.ORT_DISABLE_TELEMETRY = "1";
  const ort = await import("onnxruntime-node").catch((error: unknown) => {
    throw new Failure(`ONNX Runtime does not load on ${process.platform} ${process.arch}: ${essenceOf(error)}`);
  });
  ort.env.logLevel = "fatal";
  return ort;
}

/** Raises what the runtime threw as a `Failure`. */
export function cannot(device: Device, action: "load" | "run"): (error: unknown) => never {
  return (error) => {
    const Kind = NO_MEMORY.test(messageOf(error)) ? OutOfMemory : Failure;
    const advice = DAMAGED.test(messageOf(error)) ? " The file is damaged: copy or download it again." : "";
    throw new Kind(`The device ${device} cannot ${action} the model: ${essenceOf(error)}${advice}`);
  };
}

export function sessionOptions({ weightsFolder }: OnnxModel, device: Device): Runtime.InferenceSession.SessionOptions {
  const session = { ...SESSION_OPTIONS.extra.session, model_external_initializers_file_folder_path: weightsFolder };
  return { ...SESSION_OPTIONS, executionProviders: [device], extra: { session } };
}

export async function openSession(model: OnnxModel, device: Device): Promise<Session> {
  const ort = await loadRuntime();
  const session = await ort.InferenceSession.create(model.bytes, sessionOptions(model, device)).catch(
    cannot(device, "load"),
  );

  return {
    async run(feeds) {
      const tensors = Object.entries(feeds).map(([name, { data, shape }]) => {
        const tensor =
          data instanceof Int32Array ? new ort.Tensor("int32", data, shape) : new ort.Tensor("float32", data, shape);
        return [name, tensor] as const;
      });
      const outputs = await session.run(Object.fromEntries(tensors)).catch(cannot(device, "run"));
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
