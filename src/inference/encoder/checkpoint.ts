// A sentence encoder that is run from its safetensors.

import type { ModelFiles } from "../../platform/hub/model-files";
import type { BertConfig } from "../bert/config";
import { buildBertBody } from "../bert/layers";
import { openInLanes } from "../onnx/lanes";
import { encoderBuckets } from "../onnx/position-buckets";
import type { Feeds } from "../onnx/session";
import { openCheckpoint, weightFilesOf } from "../safetensors";
import type { Network } from "./network";

const MPNET_MAX_DISTANCE = 128;

export async function checkpointNetwork(files: ModelFiles, config: BertConfig): Promise<Network> {
  const checkpoint = await openCheckpoint(files);
  return {
    weightFiles: weightFilesOf(checkpoint),
    maxLength: config.max_position_embeddings - config.firstPosition,
    open(device, precision) {
      const { graph, state } = buildBertBody(config, checkpoint, precision);
      const pooled = graph.op("MatMul", [graph.input("pooling", "float32", ["rows", 1, "length"]), state]);
      return openInLanes(graph.finish(pooled, "vectors", ["rows", 1, config.hidden_size]), device);
    },
    feeds(length): Feeds {
      const positions = Int32Array.from({ length }, (_, at) => at + config.firstPosition);
      const position_ids = { data: positions, shape: [1, length] };
      if (config.family !== "mpnet")
        return { position_ids, token_type_ids: { data: new Int32Array(length), shape: [1, length] } };
      const buckets = encoderBuckets(length, config.relative_attention_num_buckets, MPNET_MAX_DISTANCE);
      return { position_ids, position_buckets: { data: buckets, shape: [length, length] } };
    },
  };
}
