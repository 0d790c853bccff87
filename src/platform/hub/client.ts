// Plain file downloads from the hub: the one part of its interface that every mirror serves.

import { createHash } from "node:crypto";
import { open } from "node:fs/promises";
import type { Dispatcher, Response } from "undici";
import { Failure } from "../../core/problems";
import { fileFailure } from "../files";
import { causeOf, createDispatcher } from "../http";
import { accessToken, endpoint, isOffline, timeoutMs } from "./environment";

const MOST_REDIRECTS = 5;

export interface RemoteFile {
  readonly name: string;
  readonly url: string;
  readonly commit: string;
  /** The name of its blob in the cache. */
  readonly etag: string;
  readonly size: number | undefined;
}

let dispatcher: Dispatcher | undefined;

async function request(url: string, method: "HEAD" | "GET", signal: AbortSignal | undefined): Promise<Response> {
  if (isOffline()) throw new Failure("HF_HUB_OFFLINE forbids downloads.");
  const { fetch } = await import("undici");
  dispatcher ??= await createDispatcher({
    headersTimeout: timeoutMs("HF_HUB_ETAG_TIMEOUT"),
    bodyTimeout: timeoutMs("HF_HUB_DOWNLOAD_TIMEOUT"),
  });
  const token = await accessToken();
  const headers = { "accept-encoding": "identity", ...(token && { authorization: `Bearer ${token}` }) };
  try {
    // A followed redirect to another host loses the token, as it should.
    return await fetch(url, { method, headers, signal, dispatcher, redirect: method === "HEAD" ? "manual" : "follow" });
  } catch (error) {
    signal?.throwIfAborted();
    throw new Failure(
      `${endpoint()} cannot be reached (${causeOf(error)}). Check the network, or name a local folder.`,
    );
  }
}

function refusal({ status }: Response): Failure {
  const host = endpoint();
  if (![401, 403, 404].includes(status)) return new Failure(`${host} answered with HTTP ${status}. Try again later.`);
  return new Failure(
    `${host} has no such model, or does not give it out (HTTP ${status}). Check the name; a private or gated model needs HF_TOKEN.`,
  );
}

/** Undefined where the repository has no such file. */
export async function describeFile(
  repository: string,
  revision: string,
  name: string,
  signal?: AbortSignal,
): Promise<RemoteFile | undefined> {
  let url = `${endpoint()}/${repository}/resolve/${revision}/${name.split("/").map(encodeURIComponent).join("/")}`;
  let response = await request(url, "HEAD", signal);
  // A renamed repository redirects within the hub. A large file redirects too, but only after describing itself.
  for (let hops = 0; hops < MOST_REDIRECTS && !response.headers.has("x-linked-etag"); hops++) {
    const location = response.headers.get("location");
    if (location === null || new URL(location, url).origin !== new URL(url).origin) break;
    url = new URL(location, url).href;
    response = await request(url, "HEAD", signal);
  }
  const header = (key: string): string | undefined => response.headers.get(key) ?? undefined;
  if (response.status === 404 && (header("x-error-code") ?? "EntryNotFound") === "EntryNotFound") return undefined;
  if (response.status >= 400) throw refusal(response);

  const commit = header("x-repo-commit") ?? "";
  const etag = (header("x-linked-etag") ?? header("etag") ?? "").replace(/^W\/|"/g, "");
  if (!/^[0-9a-f]{40}$/.test(commit) || !/^[\w-]+$/.test(etag)) {
    throw new Failure(`${endpoint()} did not answer as a model hub does. Is a proxy or a sign-in page in the way?`);
  }
  const size = header("x-linked-size") ?? (response.ok ? header("content-length") : undefined);
  return { name, url, commit, etag, size: size === undefined ? undefined : Number(size) };
}

/** Fails unless the whole file arrived as described. */
export async function downloadFile(
  remote: RemoteFile,
  path: string,
  received: (bytes: number) => void,
  signal?: AbortSignal,
): Promise<void> {
  const response = await request(remote.url, "GET", signal);
  if (!response.ok || !response.body) throw refusal(response);
  const cannotWrite = (error: unknown): never => {
    throw fileFailure("write", path, error);
  };
  const hash = createHash("sha256");
  const file = await open(path, "w").catch(cannotWrite);
  let size = 0;
  try {
    for await (const chunk of response.body as AsyncIterable<Uint8Array>) {
      await file.appendFile(chunk).catch(cannotWrite);
      hash.update(chunk);
      size += chunk.length;
      received(chunk.length);
    }
  } catch (error) {
    signal?.throwIfAborted();
    throw error instanceof Failure
      ? error
      : new Failure(`The download of ${remote.name} broke off (${causeOf(error)}). Try again.`);
  } finally {
    await file.close();
  }
  // A large file's etag is its SHA-256.
  if (size !== (remote.size ?? size) || (remote.etag.length === 64 && remote.etag !== hash.digest("hex"))) {
    throw new Failure(`${remote.name} arrived damaged, and was not kept. Try again.`);
  }
}
