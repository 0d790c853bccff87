// A server on loopback that answers in the form that vLLM, llama.cpp or Ollama documents.

import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

const token = (piece, probability) => ({
  token: piece,
  logprob: Math.log(probability),
  bytes: [...Buffer.from(piece)],
});

const LABELS_OF = {
  vllm: (body) => body.structured_outputs.choice,
  llamacpp: (body) => body.grammar.match(/"[^"]*"/g).map((literal) => JSON.parse(literal)),
  ollama: (body) => body.format.properties.label.enum,
};

/** It picks the first label that the text has in it, at three to one over another. Half goes to what is no label. */
function answer(kind, body) {
  const labels = LABELS_OF[kind](body);
  const asked = body.messages[0].content.split("Text:").at(-1);
  const label = labels.find((name) => asked.includes(name)) ?? labels[0];
  const spelt = (name) => (kind === "ollama" ? `${JSON.stringify(name).slice(1)}}` : name);
  const [own, other] = [token(spelt(label), 0.375), token(spelt(labels.find((name) => name !== label)), 0.125)];
  const step = { ...own, top_logprobs: [token("Sure", 0.5), own, other] };
  if (kind !== "ollama") return { choices: [{ message: { content: label }, logprobs: { content: [step] } }] };
  return { message: { content: `{ "label": "${spelt(label)}` }, logprobs: [token('{ "label": "', 1), step] };
}

/** `interfere` may answer a request for a label itself, and then returns true. */
export async function mockServer(kind, { key, models = ["tiny"], interfere = () => false } = {}) {
  const requests = [];
  const load = { now: 0, most: 0 };
  const server = createServer(async (request, response) => {
    const send = (status, value) => response.writeHead(status).end(JSON.stringify(value));
    const body = request.method === "POST" ? JSON.parse(await text(request)) : undefined;
    requests.push({ path: request.url, body });
    if (key && request.headers.authorization !== `Bearer ${key}`) return send(401, { error: "Unauthorized" });
    if (request.url === "/v1/models")
      return send(200, { data: models.map((id) => ({ id, owned_by: kind === "ollama" ? "library" : kind })) });
    if (request.url === "/api/version" && kind === "ollama") return send(200, { version: "1.0.0" });
    if (request.url !== (kind === "ollama" ? "/api/chat" : "/v1/chat/completions")) return send(404, {});
    if (interfere(body, response)) return;
    load.most = Math.max(load.most, ++load.now);
    setTimeout(() => (load.now--, send(200, answer(kind, body))), 20);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    load,
    asked: () => requests.flatMap(({ body }) => body ?? []),
    close: () => server.close().closeAllConnections(),
  };
}
