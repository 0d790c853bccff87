// A process that holds one session, for `lanes.ts`. It is plain JavaScript so that it runs from the source tree too.

const { InferenceSession, Tensor, env } = require("onnxruntime-node");

env.logLevel = "fatal";
/** @type {import("onnxruntime-node").InferenceSession | undefined} */
let session;

/** @param {import("./lanes").ToLane} message */
async function handle(message) {
  if ("bytes" in message) {
    session = await InferenceSession.create(message.bytes, message.options);
    return new Float32Array();
  }
  const tensors = Object.entries(message.feeds).map(([name, { data, shape }]) => [name, new Tensor(data, shape)]);
  return Object.values((await session?.run(Object.fromEntries(tensors))) ?? {})[0]?.data;
}

process.on("message", (/** @type {import("./lanes").ToLane} */ message) => {
  void handle(message)
    .then(
      (output) => ({ output }),
      (error) => ({ error: String(error instanceof Error ? error.message : error) }),
    )
    .then((reply) => process.send?.(reply, () => {}));
});
process.on("disconnect", () => process.exit());
