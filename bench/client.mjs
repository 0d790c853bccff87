// A client of the language server, over IPC as in the editor.

import { fork } from "node:child_process";
import { join } from "node:path";
import { createMessageConnection, IPCMessageReader, IPCMessageWriter } from "vscode-languageserver/node";
import { root } from "../scripts/lib/project.mjs";

export async function startServer() {
  const server = fork(join(root, "dist", "server.js"), ["--node-ipc"]);
  const connection = createMessageConnection(new IPCMessageReader(server), new IPCMessageWriter(server));
  connection.listen();
  await connection.sendRequest("initialize", {
    processId: process.pid,
    rootUri: null,
    capabilities: {},
    initializationOptions: { isExtension: true },
  });
  const stop = () => {
    connection.dispose();
    server.kill();
  };
  return { connection, stop };
}

export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export function summary(times) {
  const at = (share) => times.toSorted((a, b) => a - b)[Math.ceil(share * times.length) - 1].toFixed(1);
  return `median ${at(0.5)} ms, 95th percentile ${at(0.95)} ms`;
}
