// The inference process: a native crash or a full GPU ends it and nothing else.

import { messageOf } from "../core/problems";
import { versionOf } from "../platform/files";
import { LARGE_DOWNLOAD_BYTES, type Downloads, type ModelFiles } from "../platform/hub/model-files";
import type { DeviceChoice, FromInference, JobEnd, Order, ToInference } from "../protocol/inference";
import { runClassifyJob } from "./classify";
import { runFillJob } from "./fill";
import type { LoadedModel, Loader } from "./job";
import { JobRefused } from "./prepare";

const PROGRESS_INTERVAL_MS = 200;

let running: AbortController | undefined;
let answerDownload: ((allowed: boolean) => void) | undefined;
let loaded: { key: string; load: Loader<LoadedModel>; model: LoadedModel } | undefined;

function emit(message: FromInference): Promise<void> {
  return new Promise((resolve) => process.send?.(message, () => resolve()));
}

/** Keeps the latest model, until it is saved again or another is asked for. */
async function loadModel<Model extends LoadedModel>(
  load: Loader<Model>,
  files: ModelFiles,
  device: DeviceChoice,
): Promise<Model> {
  const config = (await files.fetch(["config.json"])).get("config.json") ?? files.name;
  const keyOf = async ({ weightFiles }: LoadedModel): Promise<string> =>
    [device, config, ...(await Promise.all([config, ...weightFiles].map(versionOf)))].join();
  if (loaded?.load !== load || loaded.key !== (await keyOf(loaded.model))) {
    await loaded?.model.release();
    loaded = undefined;
    const model = await load(files, device);
    loaded = { key: await keyOf(model), load, model };
  }
  return loaded.model as Model;
}

function downloadsFor(signal: AbortSignal): Downloads {
  return {
    signal,
    async begin(name, bytes) {
      if (bytes > LARGE_DOWNLOAD_BYTES) {
        const answer = new Promise<boolean>((resolve) => (answerDownload = resolve));
        await emit({ type: "download-question", name, bytes });
        if (!(await answer)) return undefined;
      }
      let reported = 0;
      return {
        advance(received) {
          if (Date.now() - reported < PROGRESS_INTERVAL_MS && received < bytes) return;
          reported = Date.now();
          void emit({ type: "download-progress", name, received, bytes });
        },
        end() {},
      };
    },
  };
}

async function run(order: Order): Promise<JobEnd> {
  const { signal } = (running = new AbortController());
  try {
    const context = { downloads: downloadsFor(signal), signal, loadModel, emit };
    await (order.type === "fill" ? runFillJob(order.job, context) : runClassifyJob(order.job, context));
    return { type: "finished" };
  } catch (error) {
    if (signal.aborted) return { type: "cancelled" };
    return { type: "failed", message: messageOf(error), code: error instanceof JobRefused ? error.code : undefined };
  }
}

process.on("message", (message: ToInference) => {
  if ("job" in message) return void run(message).then(emit);
  if (message.type === "cancel") running?.abort();
  answerDownload?.(message.type === "download-answer" && message.allowed);
});
process.on("disconnect", () => process.exit());
