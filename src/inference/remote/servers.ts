// How each kind of server is held to the labels, and how it answers.

import * as z from "zod/mini";
import type { Candidate, Step } from "../../core/classify/sampled-scores";
import { Failure } from "../../core/problems";
import { quoteAll } from "../../core/text/phrases";
import { Declined, type RemoteClient } from "./client";

/** The most that vLLM and Ollama give. */
const ALTERNATIVES = 20;

export interface Reply {
  readonly text: string;
  readonly steps: readonly Step[];
}

export interface Server {
  readonly name: string;
  readonly path: string;
  /** What the prompt asks for. */
  readonly form: string;
  request(model: string, prompt: string, labels: readonly string[]): object;
  /** Undefined for what is not this server's kind of answer. */
  read(body: unknown): Reply | undefined;
  /** Which label a reply names, and what would have been written up to the end of each. */
  answers(text: string, labels: readonly string[]): { readonly chosen: number; readonly spelt: readonly string[] };
}

const token = { token: z.string(), logprob: z.nullish(z.number()), bytes: z.nullish(z.array(z.number())) };
const stepsSchema = z.nullish(z.array(z.object({ ...token, top_logprobs: z.nullish(z.array(z.object(token))) })));
const message = z.object({ content: z.nullish(z.string()) });
const openAiReply = z.object({
  choices: z.array(z.object({ message, logprobs: z.nullish(z.object({ content: stepsSchema })) })),
});
const ollamaReply = z.object({ message, logprobs: stepsSchema });

function replyOf(text: string | null | undefined, steps: z.output<typeof stepsSchema>): Reply {
  const candidate = ({ token, logprob, bytes }: NonNullable<typeof steps>[number]): Candidate => ({
    bytes: bytes ?? [...Buffer.from(token)],
    logprob: logprob ?? -1e4,
  });
  return {
    text: text ?? "",
    steps: (steps ?? []).map((step) => ({ ...candidate(step), others: (step.top_logprobs ?? []).map(candidate) })),
  };
}

/** No token is shorter than a byte. */
const longestAnswer = (labels: readonly string[]): number =>
  32 + Math.max(...labels.map((label) => Buffer.byteLength(label)));

function openAiLike(name: string, constraint: (labels: readonly string[]) => object): Server {
  return {
    name,
    path: "/v1/chat/completions",
    form: "Answer with the category's name alone.",
    request: (model, prompt, labels) => ({
      model,
      messages: [{ role: "user", content: prompt }],
      temperature: 0,
      logprobs: true,
      top_logprobs: ALTERNATIVES,
      chat_template_kwargs: { enable_thinking: false },
      ...constraint(labels),
    }),
    read(body) {
      const choice = openAiReply.safeParse(body).data?.choices[0];
      return choice && replyOf(choice.message.content, choice.logprobs?.content);
    },
    answers: (text, labels) => ({
      chosen: labels.includes(text) ? labels.indexOf(text) : labels.findIndex((label) => label.trim() === text.trim()),
      spelt: labels,
    }),
  };
}

/** A string in llama.cpp's grammars. */
const literal = (text: string): string =>
  `"${text.replace(/["\\\p{Cc}]/gu, (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, "0")}`)}"`;

const VLLM = openAiLike("vLLM", (labels) => ({
  structured_outputs: { choice: labels },
  max_completion_tokens: longestAnswer(labels),
}));
const LLAMA_CPP = openAiLike("llama.cpp", (labels) => ({
  grammar: `root ::= ${labels.map(literal).join(" | ")}`,
  max_tokens: longestAnswer(labels),
}));

const OLLAMA: Server = {
  name: "Ollama",
  path: "/api/chat",
  form: 'Answer in JSON: {"label": the category\'s name}.',
  request: (model, prompt, labels) => ({
    model,
    messages: [{ role: "user", content: prompt }],
    stream: false,
    think: false,
    // It would otherwise cut a prompt that is too long without a word.
    truncate: false,
    format: { type: "object", properties: { label: { type: "string", enum: labels } }, required: ["label"] },
    logprobs: true,
    top_logprobs: ALTERNATIVES,
    options: { temperature: 0, num_predict: longestAnswer(labels) },
  }),
  read(body) {
    const reply = ollamaReply.safeParse(body).data;
    return reply && replyOf(reply.message.content, reply.logprobs);
  },
  answers(text, labels) {
    const [, opening = "", value = ""] = /^(\s*\{\s*"label"\s*:\s*)("(?:[^"\\]|\\.)*")/.exec(text) ?? [];
    const named = ((): unknown => {
      try {
        return JSON.parse(value);
      } catch {
        return undefined;
      }
    })();
    return {
      chosen: labels.findIndex((label) => label === named),
      spelt: labels.map((label) => opening + (label === named ? value : JSON.stringify(label))),
    };
  },
};

const modelList = z.object({ data: z.nullish(z.array(z.object({ id: z.string(), owned_by: z.nullish(z.string()) }))) });
const version = z.object({ version: z.string() });

/** Asks the server what it is and what it serves. None of the user's text is sent. */
export async function identify(
  client: RemoteClient,
  wanted: string | undefined,
  signal: AbortSignal,
): Promise<{ server: Server; model: string }> {
  const ask = (path: string): Promise<unknown> =>
    client.request(path, undefined, signal).catch((error: unknown) => {
      if (!(error instanceof Declined) || ![200, 404].includes(error.status)) throw error;
    });
  const models = modelList.safeParse(await ask("/v1/models")).data?.data ?? [];
  const owner = models[0]?.owned_by;
  const server =
    owner === "vllm"
      ? VLLM
      : owner === "llamacpp"
        ? LLAMA_CPP
        : version.safeParse(await ask("/api/version")).success && OLLAMA;
  if (!server) throw new Failure(`${client.address} does not answer as a vLLM, llama.cpp or Ollama server does.`);
  const names = models.map(({ id }) => id);
  const model = wanted ?? (names.length === 1 ? names[0] : undefined);
  if (model === undefined)
    throw new Failure(`Name the model to use. ${client.address} serves ${quoteAll(names) || "none yet"}.`);
  return { server, model };
}
