import { createHash } from "node:crypto";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { openModelFiles } from "../../src/platform/hub/model-files";
import { folderWith } from "../support/project";

const COMMIT = "c".repeat(40);
const WEIGHTS = Buffer.alloc(200_000, "w");
const SHA = createHash("sha256").update(WEIGHTS).digest("hex");

async function listen(handler) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  const stop = () => server.close().closeAllConnections();
  onTestFinished(stop);
  return { url: `http://127.0.0.1:${server.address().port}`, stop };
}

let hub;

/** A hub on loopback that answers as the real one does: small files itself, and large ones from another host. */
beforeEach(async () => {
  hub = { requests: [], storageTokens: [], cache: folderWith(), send: (response) => response.end(WEIGHTS) };
  const storage = await listen((request, response) => {
    hub.storageTokens.push(request.headers.authorization);
    hub.send(response);
  });
  const { url, stop } = await listen(({ url, method, headers }, response) => {
    hub.requests.push({ url, method, token: headers.authorization });
    const commit = { "x-repo-commit": COMMIT };
    if (url.startsWith("/old/")) response.writeHead(307, { location: url.replace("/old/", "/a/b/") }).end();
    else if (!url.startsWith("/a/b/")) response.writeHead(401).end();
    else if (url.endsWith("/config.json"))
      response.writeHead(200, { ...commit, etag: 'W/"abc"', "content-length": 2 }).end("{}");
    else if (!url.endsWith("/weights")) response.writeHead(404, { "x-error-code": "EntryNotFound" }).end();
    else
      response
        .writeHead(302, {
          ...commit,
          location: storage.url,
          "x-linked-etag": `"${SHA}"`,
          "x-linked-size": WEIGHTS.length,
        })
        .end();
  });
  hub.stop = stop;
  const variables = {
    HF_ENDPOINT: url,
    HF_HUB_CACHE: hub.cache,
    HF_TOKEN: "secret",
    HF_HUB_OFFLINE: "",
    NO_PROXY: "127.0.0.1",
    no_proxy: "127.0.0.1",
  };
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  return () => vi.unstubAllEnvs();
});

async function fetchFiles(name, files, { allow = true, signal, onProgress } = {}) {
  const seen = { asked: [], received: 0 };
  const begin = async (...question) => {
    seen.asked.push(question);
    return allow ? { advance: (bytes) => ((seen.received = bytes), onProgress?.()), end() {} } : undefined;
  };
  const model = await openModelFiles(name, hub.cache, { begin, signal });
  return { model, paths: await model.fetch(files), ...seen };
}

const blobs = () => readdirSync(join(hub.cache, "models--a--b", "blobs"));

test("files download once, with progress, into Python's layout, and then need no network", async () => {
  const files = ["config.json", "absent.json", "weights"];
  const first = await fetchFiles("a/b", files);
  expect(first).toMatchObject({ asked: [["a/b", 200_002]], received: 200_002 });
  expect(first.paths.get("weights")).toBe(join(hub.cache, "models--a--b", "snapshots", COMMIT, "weights"));
  expect(readFileSync(first.paths.get("weights")).equals(WEIGHTS)).toBe(true);
  expect(readFileSync(join(hub.cache, "models--a--b", "refs", "main"), "utf8")).toBe(COMMIT);

  hub.requests.length = 0;
  const second = await fetchFiles("a/b", files);
  expect([second.paths, second.asked, hub.requests]).toEqual([first.paths, [], []]);
});

test("the token goes to the hub, and not to the host that it redirects to", async () => {
  await fetchFiles("old", ["weights"]);
  expect(new Set(hub.requests.map(({ token }) => token))).toEqual(new Set(["Bearer secret"]));
  expect(hub.storageTokens).toEqual([undefined]);
});

test("a declined download fetches nothing", async () => {
  await expect(fetchFiles("a/b", ["weights"], { allow: false })).rejects.toThrow("0.2 MB, which was declined");
  expect(hub.requests.map(({ method }) => method)).toEqual(["HEAD"]);
});

test.each([
  ["damaged", (response) => response.end(Buffer.alloc(WEIGHTS.length, "x")), "arrived damaged"],
  ["cut", (response) => response.write(WEIGHTS.subarray(0, 100), () => response.destroy()), "broke off"],
])("a %s download leaves nothing behind, and the next try works", async (_, send, cause) => {
  const whole = hub.send;
  hub.send = send;
  await expect(fetchFiles("a/b", ["weights"])).rejects.toThrow(cause);
  expect(blobs()).toEqual([]);
  hub.send = whole;
  await Promise.all([fetchFiles("a/b", ["weights"]), fetchFiles("a/b", ["weights"])]);
  expect(blobs()).toEqual([SHA]);
});

test("a cancelled download leaves nothing behind", async () => {
  hub.send = (response) => response.write("start");
  const controller = new AbortController();
  const options = { signal: controller.signal, onProgress: () => controller.abort() };
  await expect(fetchFiles("a/b", ["weights"], options)).rejects.toMatchObject({ name: "AbortError" });
  expect(blobs()).toEqual([]);
});

test("a wrong name, a wrong path, offline mode and no network are told apart", async () => {
  const cause = async (name) => (await fetchFiles(name, ["config.json"])).model.lacks("config.json").message;
  expect(await cause("a/typo")).toMatch(/a\/typo .* has no such model/);
  await expect(cause("./typo")).rejects.toThrow("There is no folder");
  await expect(cause("a/../b")).rejects.toThrow("neither a folder nor a name");
  vi.stubEnv("HF_HUB_OFFLINE", "1");
  expect(await cause("a/b")).toContain("HF_HUB_OFFLINE");
  vi.stubEnv("HF_HUB_OFFLINE", "");
  hub.stop();
  expect(await cause("a/b")).toContain("cannot be reached");
});
