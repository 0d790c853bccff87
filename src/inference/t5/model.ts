import { scoreLabels, type Scores } from "../../core/classify/scoring";
import type { Label } from "../../core/classify/task";
import { buildTrie } from "../../core/classify/trie";
import { Failure } from "../../core/problems";
import { number, quote } from "../../core/text/phrases";
import type { ModelFiles } from "../../platform/hub/model-files";
import type { DeviceChoice } from "../../protocol/inference";
import { placeModel } from "../devices";
import type { LoadedModel } from "../job";
import { openSession, type Feeds } from "../onnx/session";
import { openCheckpoint, weightFilesOf } from "../safetensors";
import { readT5Config, type T5Config } from "./config";
import { batchFeeds, trieFeeds } from "./feeds";
import { buildT5Graph } from "./graph";

/** Attention grows with the square of both. */
const MAX_TRIE_NODES = 4096;
const MAX_INPUT_TOKENS = 8192;

export interface LabelScorer {
  /** What each row costs besides its input, in tokens. */
  readonly decoderLength: number;
  /** Why the model cannot take this input, if it cannot. */
  fault(ids: readonly number[]): string | undefined;
  score(inputs: readonly (readonly number[])[]): Promise<Scores[]>;
}

export interface T5Model extends LoadedModel {
  scorerFor(labels: readonly Label[]): LabelScorer;
}

export async function loadT5(files: ModelFiles, choice: DeviceChoice): Promise<T5Model> {
  const config = await readT5Config(files);
  const checkpoint = await openCheckpoint(files);
  const model = buildT5Graph(config, checkpoint);
  const { session, device } = await placeModel(choice, (name) => openSession(model, name), probeFeeds(config));

  function fault(ids: readonly number[]): string | undefined {
    if (ids.length > MAX_INPUT_TOKENS) return `it has more tokens than the limit of ${number(MAX_INPUT_TOKENS)}`;
    const stranger = ids.find((id) => id >= config.vocab_size);
    return stranger === undefined ? undefined : `${files.name} has no token ${stranger}; is the tokenizer its own?`;
  }

  function scorerFor(labels: readonly Label[]): LabelScorer {
    for (const { name, ids } of labels) {
      const cause = ids.at(-1) === config.eos_token_id ? fault(ids) : `the tokenizer is not that of ${files.name}.`;
      if (cause) throw new Failure(`The label ${quote(name)} cannot be generated: ${cause}`);
    }
    const trie = buildTrie(labels, config.startToken);
    if (trie.nodes.length > MAX_TRIE_NODES) {
      throw new Failure(
        `The labels share ${number(trie.nodes.length)} beginnings, past the limit of ${number(MAX_TRIE_NODES)}.`,
      );
    }
    const shared = trieFeeds(config, trie);
    return {
      decoderLength: trie.nodes.length,
      fault,
      async score(inputs) {
        const logits = await session.run({ ...shared, ...batchFeeds(config, trie, inputs) });
        if (!logits.every(Number.isFinite))
          throw new Failure(`${files.name} gives NaN on ${device.name}. Did its training diverge?`);
        const width = logits.length / inputs.length;
        return inputs.map((_, row) => scoreLabels(trie, logits.subarray(row * width, (row + 1) * width)));
      },
    };
  }

  return { device, weightFiles: weightFilesOf(checkpoint), scorerFor, release: () => session.release() };
}

/** A batch of the usual size, of arbitrary tokens, to try a device with. */
function probeFeeds(config: T5Config): Feeds {
  const token = (seed: number): number => (seed * 7919 + 13) % config.vocab_size;
  const labels = [0, 1, 2, 3].map((index) => ({ name: "", ids: [token(index >> 1), token(index + 2)] }));
  const trie = buildTrie(labels, config.startToken);
  const inputs = Array.from({ length: 8 }, (_, row) =>
    Array.from({ length: 64 - row }, (_, at) => token(row * 64 + at)),
  );
  return { ...trieFeeds(config, trie), ...batchFeeds(config, trie, inputs) };
}
