import type { FoundConfig } from "../config";
import type { Architecture } from "../generator";
import { readT5Config } from "./config";
import { t5Feeds } from "./feeds";
import { buildT5Graph } from "./graph";

export async function t5Architecture(found: FoundConfig): Promise<Architecture> {
  const config = await readT5Config(found);
  return {
    vocabularySize: config.vocab_size,
    endToken: config.eos_token_id,
    onCpu: "int8",
    build: (checkpoint, precision) => buildT5Graph(config, checkpoint, precision),
    feeds: (inputs) => t5Feeds(config, inputs),
    costOf: (inputs) =>
      inputs.length *
      (Math.max(...inputs.map(({ ids }) => ids.length)) + Math.max(...inputs.map(({ trie }) => trie.nodes.length))),
  };
}
