import { readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, test, vi } from "vitest";
import { EmbeddingCache } from "../../src/platform/embedding-cache";
import { folderWith } from "../support/project";

const VECTORS = new Map([
  ["a secret text", Float32Array.of(1, 0)],
  ["another", Float32Array.of(0.6, 0.8)],
]);
const TEXTS = [...VECTORS.keys()];

let folder;
beforeEach(() => void vi.stubEnv("LABELWRIGHT_CACHE", (folder = folderWith())));
const cache = (version = "1") => new EmbeddingCache("owner/model", version);
const files = (extension) =>
  readdirSync(folder, { recursive: true }).flatMap((path) => (path.endsWith(extension) ? join(folder, path) : []));

test("writers at the same time lose nothing, another version sees nothing, and no text is stored", async () => {
  await Promise.all([...VECTORS].map((entry) => cache().write(new Map([entry]))));
  expect(await cache().read([...TEXTS, "unknown"])).toEqual(VECTORS);
  expect((await cache("2").read(TEXTS)).size).toBe(0);
  expect([...files(".keys"), ...files(".vectors")].map((path) => readFileSync(path).includes("secret"))).toEqual(
    Array(4).fill(false),
  );
});

test.each([
  ["cut short", (path) => truncateSync(path, 12)],
  ["zeroed", (path) => writeFileSync(path, readFileSync(path).fill(0, 8))],
])("a vector that is %s is not returned", async (_, damage) => {
  await cache().write(VECTORS);
  damage(files(".vectors")[0]);
  expect([...(await cache().read(TEXTS)).keys()]).toEqual(TEXTS.slice(0, 1));
});

test("it may be deleted while it is in use, or be impossible to write", async () => {
  const own = cache();
  await own.write(new Map([...VECTORS].slice(0, 1)));
  rmSync(join(folder, "embeddings"), { recursive: true });
  await own.write(new Map([...VECTORS].slice(1)));
  expect(await own.read(TEXTS)).toEqual(new Map([...VECTORS].slice(1)));

  vi.stubEnv("LABELWRIGHT_CACHE", files(".keys")[0]);
  await cache().write(VECTORS);
  expect((await cache().read(TEXTS)).size).toBe(0);
});

test("many short runs do not leave ever more files", async () => {
  for (let run = 0; run < 205; run++) await cache().write(new Map([[`text ${run}`, Float32Array.of(1)]]));
  expect(files(".vectors")).toHaveLength(200);
});
