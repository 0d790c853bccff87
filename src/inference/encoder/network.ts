import type { Device, Precision } from "../../protocol/inference";
import type { Feed, Feeds, Session } from "../onnx/session";
import type { EncoderRecipe } from "./recipe";

/** An encoder's weights in one format. Its session gives one vector for each row. */
export interface Network {
  readonly weightFiles: readonly string[];
  readonly maxLength: number;
  readonly open: (device: Device, precision: Precision) => Promise<Session>;
  /** Besides `input_ids`, `attention_bias` and `pooling`. */
  feeds(length: number): Feeds;
}

/** 1 for each token whose state goes into its row's vector. */
export function poolingFeed(
  inputs: readonly (readonly number[])[],
  length: number,
  pooling: EncoderRecipe["pooling"],
): Feed {
  const data = new Float32Array(inputs.length * length);
  inputs.forEach((ids, row) => {
    const [from, to] = [pooling === "last" ? ids.length - 1 : 0, pooling === "first" ? 1 : ids.length];
    data.fill(1, row * length + from, row * length + to);
  });
  return { data, shape: [inputs.length, 1, length] };
}
