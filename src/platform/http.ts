import type { Agent, Dispatcher } from "undici";
import { Failure, messageOf } from "../core/problems";
import { codeOf } from "./file-failure";

const variable = (name: string): string | undefined =>
  process.env[name] || process.env[name.toUpperCase()] || undefined;

/** As Python reads them: `all_proxy` counts, a bare host is HTTP, and a domain in `no_proxy` covers those below it. */
export function proxySettings(): { httpProxy?: string; httpsProxy?: string; noProxy: string } {
  const proxyIn = (name: string): string | undefined => {
    const value = (variable(name) ?? variable("all_proxy"))?.trim();
    return value && (value.includes("://") ? value : `http://${value}`);
  };
  const hosts = (variable("no_proxy") ?? "").split(/[,\s]+/).filter(Boolean);
  const noProxy = hosts.includes("*")
    ? "*"
    : hosts.flatMap((host) => (/^\w/.test(host) ? [host, `.${host}`] : host)).join();
  return { httpProxy: proxyIn("http_proxy"), httpsProxy: proxyIn("https_proxy"), noProxy };
}

/** Goes through the proxy that the environment names, which Node's own fetch ignores. */
export async function createDispatcher(options: Agent.Options, { mayUseProxy = true } = {}): Promise<Dispatcher> {
  const { Agent, EnvHttpProxyAgent } = await import("undici");
  const proxies = proxySettings();
  const named = [proxies.httpProxy, proxies.httpsProxy].flatMap((proxy) => proxy || []);
  if (named.length === 0 || !mayUseProxy || proxies.noProxy === "*") return new Agent(options);
  // It is not quoted, since it may hold a password.
  if (named.some((proxy) => !URL.canParse(proxy) || !/^https?:/i.test(proxy)))
    throw new Failure("HTTPS_PROXY, HTTP_PROXY or ALL_PROXY names no HTTP proxy. SOCKS is not supported.");
  return new EnvHttpProxyAgent({ ...options, ...proxies });
}

/** Why a request got no answer: fetch says only that it failed. */
export function causeOf(error: unknown): string {
  const cause = error instanceof Error ? (error.cause ?? error) : error;
  const text = messageOf(cause) || (codeOf(cause) ?? "no answer");
  return /certificate/i.test(text)
    ? `${text}; NODE_EXTRA_CA_CERTS names a file of further certificates to trust`
    : text;
}

export const PASSING_STATUSES: readonly number[] = [408, 429, 500, 502, 503, 504];
export const ATTEMPTS = 4;
const FIRST_WAIT_MS = 500;
const LONGEST_WAIT_MS = 60_000;

/** After an attempt, counted from 1: as long as the server asks, or else ever longer. */
export function waitAfter(attempt: number, retryAfter?: string | null): number {
  const asked = /^\d+$/.test(retryAfter ?? "") ? 1000 * Number(retryAfter) : Date.parse(retryAfter ?? "") - Date.now();
  return Math.min(
    LONGEST_WAIT_MS,
    asked >= 0 ? asked : FIRST_WAIT_MS * 2 ** (attempt - 1) * (0.75 + Math.random() / 2),
  );
}
