import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { root } from "../../scripts/lib/project.mjs";
import { InferenceProcess } from "../../src/extension/inference-process";
import { fixture, folderWith } from "../support/project";

/** It answers as a user does who closes the question. */
const showInformationMessage = vi.hoisted(() => vi.fn());
vi.mock("vscode", () => ({ window: { showInformationMessage } }));

/** A tokenizer for the tiny checkpoints, whose vocabulary has 32 entries. */
const TOKENIZER = JSON.stringify({
  model: {
    type: "Unigram",
    unk_id: 2,
    vocab: ["<pad>", "</s>", "<unk>", "▁a", "▁b", "▁c"].map((piece) => [piece, -1]),
  },
});

function start(model, folder = folderWith()) {
  const inference = new InferenceProcess({ asAbsolutePath: (path) => join(root, path) }, { info() {} });
  onTestFinished(() => inference.stop());
  const template = `---\nkind: intent\nmodel: ${model}\nlabels: [a, b]\n---\n{text}`;
  const job = {
    file: join(folder, "a.lwprompt"),
    template,
    queries: ["a c"],
    overrides: {},
    engine: "auto",
    decode: "exact",
    device: "cpu",
    top: 2,
  };
  async function run(onEvent = () => {}, signal = new AbortController().signal) {
    const events = [];
    const end = await inference.run({ type: "classify", job }, signal, (event) => (events.push(event), onEvent(event)));
    return { end, events, score: events.find(({ type }) => type === "rows")?.rows[0].score };
  }
  return { inference, run };
}

function withLocalModel() {
  const folder = folderWith({ "model/tokenizer.json": TOKENIZER });
  cpSync(fixture("t5/relu-tied"), join(folder, "model"), { recursive: true });
  return { folder, ...start("./model", folder) };
}

test("a download of more than 50 MB waits for the user's answer, and a small one does not", async () => {
  const files = { "config.json": readFileSync(fixture("t5/relu-tied/config.json")), "tokenizer.json": TOKENIZER };
  const fetched = [];
  const hub = createServer(({ url, method }, response) => {
    const name = url.split("/").at(-1);
    const size = name === "model.safetensors" ? 50_000_001 : files[name] && Buffer.byteLength(files[name]);
    if (method === "GET") fetched.push(name);
    const headers = { "x-repo-commit": "c".repeat(40), etag: name.replace(".", "-"), "content-length": size };
    response.writeHead(size ? 200 : 404, size ? headers : {}).end(files[name]);
  }).listen(0, "127.0.0.1");
  await once(hub, "listening");
  onTestFinished(() => (hub.close().closeAllConnections(), vi.unstubAllEnvs()));
  const variables = {
    HF_ENDPOINT: `http://127.0.0.1:${hub.address().port}`,
    HF_HUB_CACHE: folderWith(),
    HF_HUB_OFFLINE: "",
    no_proxy: "127.0.0.1",
  };
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);

  const { end } = await start("a/b").run();
  expect(showInformationMessage.mock.calls.map(([question]) => question)).toEqual(["Download a/b (50 MB)?"]);
  expect([end.message, fetched]).toEqual([expect.stringContaining("declined"), ["config.json", "tokenizer.json"]]);
});

test("when the process dies, the job says so, and the next one works", async () => {
  const { inference, run } = withLocalModel();
  const crashed = await run(({ type }) => type === "loading" && inference.child.kill("SIGKILL"));
  expect(crashed.end).toEqual({ type: "failed", message: expect.stringContaining("ended unexpectedly") });
  expect((await run()).end).toEqual({ type: "finished" });
  expect((await run(undefined, AbortSignal.abort())).end).toEqual({ type: "cancelled" });
});

// Windows does not let a file be overwritten while it is mapped.
test.skipIf(process.platform === "win32")("weights that were saved again are loaded again", async () => {
  const { folder, run } = withLocalModel();
  const before = await run();
  const path = join(folder, "model/model.safetensors");
  const bytes = readFileSync(path);
  // The file ends with the embeddings.
  writeFileSync(path, bytes.fill(0x3e, bytes.length - 32 * 8 * 4, bytes.length - 28 * 8 * 4));
  const after = await run();
  expect([before.score, after.score]).toEqual([expect.any(Number), expect.any(Number)]);
  expect(after.score).not.toBe(before.score);
});
