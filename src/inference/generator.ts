// A model that writes text, made to choose among labels.

import { scoreLabels, type Decoding, type Scores } from "../core/classify/scoring";
import { branchesOf, buildTrie, type LabelTrie } from "../core/classify/trie";
import { Failure } from "../core/problems";
import { number } from "../core/text/phrases";
import type { ModelFiles } from "../platform/hub/model-files";
import type { DeviceInUse, Precision } from "../protocol/inference";
import { Batches } from "./batches";
import { findConfig } from "./config";
import { placeAtPrecision } from "./devices";
import type { LoadedModel, DeviceRequest } from "./job";
import { LLAMA_TYPES, llamaArchitecture } from "./llama/model";
import type { OnnxModel } from "./onnx/graph";
import { openInLanes } from "./onnx/lanes";
import { arbitraryInputs } from "./onnx/padding";
import { openSession, type Feeds, type Session } from "./onnx/session";
import { openCheckpoint, type Checkpoint } from "./safetensors";
import { t5Architecture } from "./t5/model";

/** Attention grows with the square of both. */
const MAX_TRIE_NODES = 4096;
const MAX_INPUT_TOKENS = 8192;

/** int8 moves the logarithm of the odds between two labels by 0.1 as a rule, and by 0.4 for one row in a hundred. */
const CLOSE_CALL = 0.1;

/** One row's input, and the labels that may follow it. */
export interface Prompted {
  readonly ids: readonly number[];
  readonly trie: LabelTrie;
}

/** What differs from one family of models to another. */
export interface Architecture {
  readonly vocabularySize: number;
  /** Missing for a chat model, whose template says how an answer ends. */
  readonly endToken?: number;
  /** What the precision `auto` means on the CPU. */
  readonly onCpu: Precision;
  build(checkpoint: Checkpoint, precision: Precision): OnnxModel;
  /** For a graph that gives a logit for each branch of each input's trie, in order. */
  feeds(inputs: readonly Prompted[]): Feeds;
  /** Of one batch, in tokens. */
  readonly costOf: (inputs: readonly Prompted[]) => number;
}

export interface Generator extends LoadedModel {
  readonly device: DeviceInUse;
  readonly precision: Precision;
  /** Why the model cannot take this input, if it cannot. */
  fault(input: Prompted): string | undefined;
  score(inputs: readonly Prompted[], decode: Decoding, signal?: AbortSignal): Promise<Scores[]>;
}

export async function architectureOf(files: ModelFiles): Promise<Architecture> {
  const found = await findConfig(files);
  if (/^m?t5$/.test(found.type)) return t5Architecture(found);
  if (LLAMA_TYPES.includes(found.type)) return llamaArchitecture(found);
  throw new Failure(
    `${files.name} is a model of type ${found.type}. Classification needs a T5, such as google/flan-t5-small, ` +
      `a chat model of type ${LLAMA_TYPES.join(", ")}, or a sentence encoder with the engine embed.`,
  );
}

export async function loadGenerator(files: ModelFiles, request: DeviceRequest): Promise<Generator> {
  const architecture = await architectureOf(files);
  const { vocabularySize } = architecture;
  const checkpoint = await openCheckpoint(files);
  const { session, device, precision } = await placeAtPrecision(
    request,
    (name, wanted) => openInLanes(architecture.build(checkpoint, wanted), name, request.expectsMany),
    architecture.feeds(probe(vocabularySize)),
    architecture.onCpu,
  );
  const batches = new Batches(session, device, architecture.costOf);

  async function scoreBatch(inputs: readonly Prompted[], run: Session["run"]): Promise<Scores[]> {
    const logits = await run(architecture.feeds(inputs));
    if (!logits.every(Number.isFinite))
      throw new Failure(
        `${files.name} gives NaN on ${device.name}. ${precision === "fp16" ? "Try the precision fp32." : "Did its training diverge?"}`,
      );
    let next = 0;
    return inputs.map(({ trie }) => scoreLabels(trie, logits.subarray(next, (next += branchesOf(trie).length))));
  }

  const checksCloseCalls = precision === "int8" && request.precision !== "int8";
  let exact: Promise<Session> | undefined;
  const openExact = (): Promise<Session> => (exact ??= openSession(architecture.build(checkpoint, "fp32"), "cpu"));

  async function score(inputs: readonly Prompted[], decode: Decoding, signal?: AbortSignal): Promise<Scores[]> {
    const running = batches.run(inputs, scoreBatch, signal);
    // While the lanes work. If it fails, that is raised where it is needed.
    if (checksCloseCalls && request.expectsMany) openExact().catch(() => {});
    const scores = await running;
    const close = inputs.filter((_, row) => checksCloseCalls && (scores[row]?.margin[decode] ?? 0) < CLOSE_CALL);
    if (close.length === 0) return scores;
    const inFp32 = await openExact();
    const again = await new Batches(inFp32, device, architecture.costOf).run(close, scoreBatch, signal);
    return scores.map((own, row) => again[close.findIndex((input) => input === inputs[row])] ?? own);
  }

  return {
    device,
    precision,
    release: async () => void (await Promise.allSettled([session.release(), exact?.then((own) => own.release())])),
    fault({ ids, trie }) {
      if (ids.length > MAX_INPUT_TOKENS) return `it has more tokens than the limit of ${number(MAX_INPUT_TOKENS)}`;
      if (trie.nodes.length > MAX_TRIE_NODES)
        return `the labels share ${number(trie.nodes.length)} beginnings, past the limit of ${number(MAX_TRIE_NODES)}`;
      const stranger = [...ids, ...branchesOf(trie).map(({ token }) => token)].find((id) => id >= vocabularySize);
      return stranger === undefined ? undefined : `${files.name} has no token ${stranger}; is the tokenizer its own?`;
    },
    score,
  };
}

function probe(vocabularySize: number): Prompted[] {
  const trie = buildTrie([0, 1, 2, 3].map((index) => ({ name: "", ids: [index >> 1, index + 2] })));
  return arbitraryInputs(vocabularySize).map((ids) => ({ ids, trie }));
}
