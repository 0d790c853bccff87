// The public intent sets as rows, and their embeddings as the cache holds them.

import { createHash, randomUUID } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { scratch, shared } from "./measure.mjs";

const KEY_BYTES = 16;
const keyOf = (text) =>
  createHash("sha256")
    .update(text.trim(), "utf16le")
    .digest("hex")
    .slice(0, 2 * KEY_BYTES);

export const readJsonLines = (path) => readFileSync(path, "utf8").trimEnd().split("\n").map(JSON.parse);

export function writeRows(name, rows) {
  writeFileSync(scratch(name), rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
  return scratch(name);
}

/** `{ text, label }` for each row of BANKING77's CSV or CLINC150's JSON Lines. */
export function intentRows(name) {
  const path = shared(`data/intent/${name}`);
  if (name.endsWith(".jsonl")) return readJsonLines(path).map(({ text, intent }) => ({ text, label: intent }));
  return [...readFileSync(path, "utf8").matchAll(/(?:"((?:[^"]|"")*)"|([^,\n]*)),([^\r\n]+)\r?\n?/g)]
    .slice(1)
    .map(([, quoted, plain, label]) => ({ text: plain ?? quoted.replaceAll('""', '"'), label }));
}

export function randomNumbers(seed) {
  let drawn = 0;
  return () => createHash("md5").update(`${seed} ${drawn++}`).digest().readUInt32LE() / 2 ** 32;
}

export function shuffled(items, random) {
  const keys = items.map(random);
  return [...items.keys()].sort((a, b) => keys[a] - keys[b]).map((at) => items[at]);
}

const { LABELWRIGHT_CACHE, XDG_CACHE_HOME } = process.env;
const cache = join(LABELWRIGHT_CACHE || join(XDG_CACHE_HOME || join(homedir(), ".cache"), "labelwright"), "embeddings");

function readFolder(folder) {
  const vectors = new Map();
  for (const name of readdirSync(join(cache, folder)).filter((own) => own.endsWith(".keys"))) {
    const [stem, width] = [join(cache, folder, name.slice(0, -5)), Number(/-(\d+)\.keys$/.exec(name)[1])];
    const [keys, bytes] = [readFileSync(`${stem}.keys`), new Uint8Array(readFileSync(`${stem}.vectors`))];
    for (let at = 0; at < keys.length / KEY_BYTES; at++)
      vectors.set(
        keys.toString("hex", at * KEY_BYTES, (at + 1) * KEY_BYTES),
        new Float32Array(bytes.buffer, 4 * at * width, width),
      );
  }
  return { folder, vectors, of: (text) => vectors.get(keyOf(text)) };
}

/** For each of the default encoders, its part of the cache that has all of these texts. */
export function cachedEmbeddings(texts) {
  return ["all-mpnet-base-v2", "e5-small-v2"].map((name) => {
    const folders = readdirSync(cache).filter((folder) => folder.startsWith(name));
    const found = folders.map(readFolder).find(({ of }) => texts.every(of));
    if (!found) throw new Error(`The cache lacks some of the embeddings of ${name}.`);
    return found;
  });
}

/** Makes that part of another cache, with the vectors of `more` texts besides. */
export function copyEmbeddings({ folder, vectors }, more, otherCache) {
  const all = [...vectors, ...more.map(([text, vector]) => [keyOf(text), vector])];
  const stem = join(otherCache, "embeddings", folder, `${randomUUID()}-${all[0][1].length}`);
  mkdirSync(join(stem, ".."), { recursive: true });
  writeFileSync(`${stem}.vectors`, bytesOf(all.map(([, vector]) => vector)));
  writeFileSync(`${stem}.keys`, Buffer.from(all.map(([key]) => key).join(""), "hex"));
}

export const bytesOf = (vectors) =>
  Buffer.concat(vectors.map(({ buffer, byteOffset, byteLength }) => new Uint8Array(buffer, byteOffset, byteLength)));

/** Gives 5% of the rows another label, drawn from `choicesFor` theirs. `swapped` has their numbers. */
export function withSwaps(rows, random, choicesFor) {
  const swapped = new Set(shuffled([...rows.keys()], random).slice(0, Math.round(rows.length / 20)));
  const noisy = rows.map((row, at) => {
    const choices = swapped.has(at) ? choicesFor(row.label) : [row.label];
    return { ...row, label: choices[swapped.has(at) ? Math.floor(random() * choices.length) : 0] };
  });
  return { noisy, swapped: new Set([...swapped].map((at) => at + 1)) };
}

export function anyOtherLabel(rows) {
  const labels = [...new Set(rows.map(({ label }) => label))];
  return (own) => labels.filter((label) => label !== own);
}

/** The share of the first k of the ranked rows that are among the k swapped ones. */
export const precisionOf = (ranked, swapped) =>
  ranked.slice(0, swapped.size).filter((row) => swapped.has(row)).length / swapped.size;
