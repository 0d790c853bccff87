// The language server: it parses and tokenizes, and never runs a model.

import {
  createConnection,
  ProposedFeatures,
  TextDocumentSyncKind,
  type ClientCapabilities,
} from "vscode-languageserver/node";
import { URI } from "vscode-uri";
import type { Requests } from "../protocol/server";
import { codeLenses } from "./code-lens";
import { Documents } from "./documents";
import { hover } from "./hover";
import { inlayHints } from "./inlay-hints";
import { preview } from "./preview";

const connection = createConnection(ProposedFeatures.all);
let client: ClientCapabilities = {};

const documents = new Documents(connection, () => {
  const ignore = (): void => {};
  if (client.workspace?.codeLens?.refreshSupport) connection.sendRequest("workspace/codeLens/refresh").catch(ignore);
  if (client.workspace?.inlayHint?.refreshSupport) connection.languages.inlayHint.refresh().catch(ignore);
});

connection.onInitialize(({ capabilities, workspaceFolders }) => {
  client = capabilities;
  if (workspaceFolders?.[0]) documents.workspaceFolder = URI.parse(workspaceFolders[0].uri).fsPath;
  return {
    capabilities: {
      textDocumentSync: TextDocumentSyncKind.Incremental,
      hoverProvider: true,
      codeLensProvider: {},
      inlayHintProvider: true,
    },
  };
});

connection.onHover(async ({ textDocument, position }) => {
  const record = await documents.get(textDocument.uri)?.recordAt(position.line);
  return record && hover(record, position);
});

connection.onCodeLens(async ({ textDocument: { uri } }) => {
  const record = await documents.template(uri)?.recordAt();
  return record && codeLenses(uri, record);
});

connection.languages.inlayHint.on(async ({ textDocument, range }) => {
  const record = await documents.template(textDocument.uri)?.recordAt();
  return (
    record && inlayHints(record).filter(({ position: { line } }) => range.start.line <= line && line <= range.end.line)
  );
});

function answer<Method extends keyof Requests>(
  method: Method,
  handler: (params: Requests[Method]["params"]) => Promise<Requests[Method]["result"]> | undefined,
): void {
  connection.onRequest(method, async (params: Requests[Method]["params"]) => (await handler(params)) ?? null);
}

answer("labelwright/preview", ({ uri, line }) => documents.get(uri)?.recordAt(line).then(preview));
answer("labelwright/tokenizer", ({ uri }) => documents.get(uri)?.tokenizerStatus());
answer("labelwright/moveRow", ({ uri, move }) => documents.template(uri)?.moveRow(move));

connection.listen();
