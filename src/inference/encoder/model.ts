// A sentence encoder: a text in, a vector of length 1 out.

import { normalize } from "../../core/learner/matrix";
import { Failure } from "../../core/problems";
import { firstCharacters } from "../../core/text/offsets";
import { EmbeddingCache } from "../../platform/embedding-cache";
import type { ModelFiles } from "../../platform/hub/model-files";
import { versionOf } from "../../platform/paths";
import { loadTokenizer } from "../../platform/tokenizers/load";
import type { DeviceInUse } from "../../protocol/inference";
import { Batches } from "../batches";
import { bertFamilyOf, readBertConfig } from "../bert/config";
import { findConfig } from "../config";
import { placeAtPrecision, type Placed } from "../devices";
import type { LoadedModel, DeviceRequest } from "../job";
import { arbitraryInputs, padded } from "../onnx/padding";
import type { Feeds, Session } from "../onnx/session";
import { hasCheckpoint } from "../safetensors";
import { checkpointNetwork } from "./checkpoint";
import { poolingFeed, type Network } from "./network";
import { publishedNetwork } from "./published";
import { readRecipe } from "./recipe";

const MAX_TOKENS = 512;
/** More than `MAX_TOKENS` tokens can spell, in any language. */
const MOST_CHARACTERS = 8192;
/** Texts are sorted by length, and stored, this many at a time. */
const TEXTS_IN_STEP = 512;

export interface Coverage {
  /** Whether the end of the text is past what the encoder reads. */
  readonly isCut: boolean;
  /** The share of its tokens that the vocabulary lacks. */
  readonly unknown: number;
}

export interface Encoder extends LoadedModel {
  readonly name: string;
  readonly maxLength: number;
  /** Opens the model, which otherwise waits for a text that the cache lacks. */
  device(): Promise<DeviceInUse>;
  read(texts: readonly string[]): Promise<Coverage[]>;
  /** `advance` is told how many more texts are done. */
  embed(texts: readonly string[], signal?: AbortSignal, advance?: (texts: number) => void): Promise<Float32Array[]>;
}

type Opened = Placed & { readonly batches: Batches<readonly number[]> };

const costOf = (inputs: readonly (readonly number[])[]): number =>
  inputs.length * Math.max(...inputs.map(({ length }) => length));

async function networkOf(files: ModelFiles): Promise<Network> {
  const { path, type, generates } = await findConfig(files);
  const family = bertFamilyOf(type);
  if (family && (await hasCheckpoint(files))) return checkpointNetwork(files, await readBertConfig(path, family));
  const published = generates ? undefined : await publishedNetwork(files, path);
  if (published) return published;
  if (family) throw files.lacks("model.safetensors or onnx/model.onnx");
  throw new Failure(
    `${files.name} is a model of type ${type}. The engine embed needs a sentence encoder: ` +
      "a BERT, RoBERTa, XLM-R or MPNet as safetensors, or any that is published as onnx/model.onnx.",
  );
}

export async function loadEncoder(files: ModelFiles, request: DeviceRequest): Promise<Encoder> {
  const network = await networkOf(files);
  const [recipe, tokenizer] = [await readRecipe(files), await loadTokenizer(files)];
  const maxLength = Math.min(MAX_TOKENS, network.maxLength, recipe.maxLength ?? tokenizer.modelMaxLength ?? Infinity);
  const { before, after } = tokenizer.frame;
  const room = maxLength - before.length - after.length;
  const tokenize = (texts: readonly string[]): Promise<number[][]> =>
    tokenizer.encodeIds(texts.map((text) => recipe.prefix + firstCharacters(text.trim(), MOST_CHARACTERS)));

  function feedsOf(inputs: readonly (readonly number[])[]): Feeds {
    const { ids, bias, length } = padded(inputs);
    const pooling = poolingFeed(inputs, length, recipe.pooling);
    return { input_ids: ids, attention_bias: bias, pooling, ...network.feeds(length) };
  }

  const probe = feedsOf(arbitraryInputs(tokenizer.size, Math.min(64, maxLength)));
  const precision = !request.precision || request.precision === "auto" ? "fp32" : request.precision;
  const versions = await Promise.all(network.weightFiles.map(async (file) => [file, await versionOf(file)]));
  const cache = new EmbeddingCache(files.name, JSON.stringify([versions, precision, recipe, maxLength]));

  let opened: Promise<Opened> | undefined;
  const open = (): Promise<Opened> =>
    (opened ??= placeAtPrecision(request, network.open, probe, precision).then(
      ({ session, device }) => ({ session, device, batches: new Batches(session, device, costOf) }),
      (error: unknown) => {
        opened = undefined;
        throw error;
      },
    ));

  async function compute(inputs: readonly (readonly number[])[], run: Session["run"]): Promise<Float32Array[]> {
    const values = await run(feedsOf(inputs));
    if (!values.every(Number.isFinite))
      throw new Failure(`${files.name} gives NaN on ${(await open()).device.name} in ${precision}.`);
    const width = values.length / inputs.length;
    return inputs.map((_, row) => normalize(values.slice(row * width, (row + 1) * width)));
  }

  return {
    name: files.name,
    device: async () => (await open()).device,
    maxLength,
    release: async () => (await opened)?.session.release(),
    read: async (texts) =>
      (await tokenize(texts)).map((ids) => ({
        isCut: ids.length > room,
        unknown: ids.length === 0 ? 1 : ids.filter((id) => id === tokenizer.unknownId).length / ids.length,
      })),
    async embed(texts, signal, advance) {
      const known = await cache.read(texts);
      const missing = [...new Set(texts)].filter((text) => !known.has(text)).sort((a, b) => a.length - b.length);
      advance?.(texts.length - missing.length);
      for (let start = 0; start < missing.length; start += TEXTS_IN_STEP) {
        const step = missing.slice(start, start + TEXTS_IN_STEP);
        const inputs = (await tokenize(step)).map((ids) => [...before, ...ids.slice(0, room), ...after]);
        const textOf = new Map<readonly number[], string>(inputs.map((ids, index) => [ids, step[index] ?? ""]));
        const embedBatch = async (
          batch: readonly (readonly number[])[],
          run: Session["run"],
        ): Promise<Float32Array[]> => {
          const vectors = await compute(batch, run);
          const done = new Map(vectors.map((vector, index) => [textOf.get(batch[index] ?? []) ?? "", vector]));
          // After each batch, so that a job that is cancelled has not worked in vain.
          await cache.write(done);
          for (const [text, vector] of done) known.set(text, vector);
          advance?.(batch.length);
          return vectors;
        };
        await (await open()).batches.run(inputs, embedBatch, signal);
      }
      return texts.map((text) => known.get(text) ?? new Float32Array());
    },
  };
}
