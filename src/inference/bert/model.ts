import type { MaskedInput } from "../../core/classify/masks";
import { Failure } from "../../core/problems";
import { count, number } from "../../core/text/phrases";
import type { ModelFiles } from "../../platform/hub/model-files";
import type { DeviceInUse } from "../../protocol/inference";
import { findConfig } from "../config";
import { placeModel } from "../devices";
import type { LoadedModel, DeviceRequest } from "../job";
import { openSession, type Feed, type Feeds } from "../onnx/session";
import { openCheckpoint } from "../safetensors";
import { bertFamilyOf, readBertConfig, type BertConfig } from "./config";
import { buildMaskGraph } from "./graph";

/** Attention grows with the square of the first, and the output with the second. */
const MAX_INPUT_TOKENS = 4096;
const MAX_MASKS = 256;
const HIDDEN = -1e4;

export interface MaskModel extends LoadedModel {
  readonly device: DeviceInUse;
  /** Why the model cannot take this input, if it cannot. */
  fault(input: MaskedInput): string | undefined;
  /** Where the model does not get quite what the template makes. */
  notes(input: MaskedInput): string[];
  /** For each mask, a logit for each token of the vocabulary. */
  predict(input: MaskedInput): Promise<Float32Array[]>;
}

export async function loadBert(files: ModelFiles, { device: choice }: DeviceRequest): Promise<MaskModel> {
  const { path, type } = await findConfig(files);
  const family = bertFamilyOf(type);
  if (family !== "bert" && family !== "roberta")
    throw new Failure(
      `${files.name} is a model of type ${type}. Filling masks needs a BERT or a RoBERTa: name one with \`model\`.`,
    );
  const config = await readBertConfig(path, family);
  const checkpoint = await openCheckpoint(files);
  const model = buildMaskGraph(config, checkpoint);
  const { session, device } = await placeModel(
    choice,
    (name) => openSession(model, name),
    feedsOf(config, probe(config)),
  );
  const positionCount = config.max_position_embeddings - config.firstPosition;

  return {
    device,
    release: () => session.release(),
    fault({ ids, positions, masks }) {
      if (ids.length > MAX_INPUT_TOKENS) return `it has more tokens than the limit of ${number(MAX_INPUT_TOKENS)}`;
      if (masks.length > MAX_MASKS) return `it has more masks than the limit of ${MAX_MASKS}`;
      const stranger = ids.find((id) => id !== undefined && id >= config.vocab_size);
      if (stranger !== undefined)
        return `${files.name} has no embedding for the token ${stranger}. An added token needs a checkpoint that was trained with it`;
      const last = Math.max(...positions);
      return last >= positionCount
        ? `it reaches position ${number(last)}, and ${files.name} has ${count(positionCount, "position")}`
        : undefined;
    },
    notes({ ids, types }) {
      const slots = ids.filter((id) => id === undefined).length;
      return [
        ...(slots > 0
          ? [`The checkpoint has no trained slots, so the ${count(slots, "slot")} without words are not attended to.`]
          : []),
        ...(types.some((type) => type >= config.type_vocab_size)
          ? [`${files.name} has one token type, so every token gets type 0.`]
          : []),
      ];
    },
    async predict(input) {
      const logits = await session.run(feedsOf(config, input));
      if (!logits.every(Number.isFinite))
        throw new Failure(`${files.name} gives NaN on ${device.name}. Did its training diverge?`);
      return input.masks.map((_, mask) => logits.subarray(mask * config.vocab_size, (mask + 1) * config.vocab_size));
    },
  };
}

function feedsOf(config: BertConfig, { ids, positions, types, blinds, masks }: MaskedInput): Feeds {
  const { length } = ids;
  const bias = Float32Array.from({ length: length * length }, (_, at) => (ids[at % length] === undefined ? HIDDEN : 0));
  for (const { rows, columns } of blinds)
    for (let row = rows.start; row < rows.end; row++)
      bias.fill(HIDDEN, row * length + columns.start, row * length + columns.end);
  const integers = (values: readonly number[]): Feed => ({ data: Int32Array.from(values), shape: [1, values.length] });
  return {
    input_ids: integers(ids.map((id) => id ?? 0)),
    position_ids: integers(positions.map((position) => position + config.firstPosition)),
    token_type_ids: integers(types.map((type) => (type < config.type_vocab_size ? type : 0))),
    attention_bias: { data: bias, shape: [1, 1, length, length] },
    masks: { data: Int32Array.from(masks), shape: [masks.length] },
  };
}

/** An input of the usual size, of arbitrary tokens, to try a device with. */
function probe(config: BertConfig): MaskedInput {
  const positions = Array.from(
    { length: Math.min(128, config.max_position_embeddings - config.firstPosition) },
    (_, at) => at,
  );
  return {
    ids: positions.map((at) => (at * 7919 + 13) % config.vocab_size),
    positions,
    types: positions.map(() => 0),
    blinds: [],
    masks: [1],
  };
}
