import type { Agent, Dispatcher } from "undici";
import { messageOf } from "../core/problems";
import { codeOf } from "./files";

/** Goes through the proxy that the environment names, which Node's own fetch ignores. */
export async function createDispatcher(options: Agent.Options, { mayUseProxy = true } = {}): Promise<Dispatcher> {
  const { Agent, EnvHttpProxyAgent } = await import("undici");
  const hasProxy = Object.keys(process.env).some((name) => /^https?_proxy$/i.test(name) && process.env[name]);
  return hasProxy && mayUseProxy ? new EnvHttpProxyAgent(options) : new Agent(options);
}

/** Why a request got no answer: fetch says only that it failed. */
export function causeOf(error: unknown): string {
  const cause = error instanceof Error ? (error.cause ?? error) : error;
  return messageOf(cause) || (codeOf(cause) ?? "no answer");
}
