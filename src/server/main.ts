// The language server: it parses and tokenizes, and never runs a model.

import {
  createConnection,
  ProposedFeatures,
  TextDocumentSyncKind,
  type ClientCapabilities,
} from "vscode-languageserver/node";
import { URI } from "vscode-uri";
import { Documents } from "./documents";
import { hover } from "./hover";
import { preview } from "./preview";
import { answer } from "./requests";
import { addTagFeatures } from "./tags/features";
import { tagHover } from "./tags/hover";
import { tagHints } from "./tags/inlay-hints";
import { codeLenses } from "./templates/code-lens";
import { inlayHints } from "./templates/inlay-hints";

const connection = createConnection(ProposedFeatures.all);
let client: ClientCapabilities = {};

const documents = new Documents(connection, () => {
  const ignore = (): void => {};
  if (client.workspace?.codeLens?.refreshSupport) connection.sendRequest("workspace/codeLens/refresh").catch(ignore);
  if (client.workspace?.inlayHint?.refreshSupport) connection.languages.inlayHint.refresh().catch(ignore);
});

const tagCapabilities = addTagFeatures(connection, documents);

connection.onInitialize(({ capabilities, workspaceFolders }) => {
  client = capabilities;
  documents.folders = workspaceFolders?.map(({ uri }) => URI.parse(uri).fsPath) ?? [];
  return {
    capabilities: {
      textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
      hoverProvider: true,
      codeLensProvider: {},
      inlayHintProvider: true,
      ...tagCapabilities,
    },
  };
});

connection.onHover(async ({ textDocument: { uri }, position }) => {
  const tagFile = documents.tagFile(uri);
  const ofTag = tagFile && (await tagHover(tagFile, position));
  if (ofTag) return ofTag;
  const record = await documents.get(uri)?.recordAt(position.line);
  return record && hover(record, position);
});

connection.onCodeLens(async ({ textDocument: { uri } }) => {
  const record = await documents.template(uri)?.recordAt();
  return record && codeLenses(uri, record);
});

connection.languages.inlayHint.on(async ({ textDocument, range }) => {
  const tagFile = documents.tagFile(textDocument.uri);
  if (tagFile) return tagHints(tagFile, range);
  const record = await documents.template(textDocument.uri)?.recordAt();
  return (
    record && inlayHints(record).filter(({ position: { line } }) => range.start.line <= line && line <= range.end.line)
  );
});

answer(connection, "labelwright/preview", ({ uri, line }) => documents.get(uri)?.recordAt(line).then(preview));
answer(connection, "labelwright/tokenizer", ({ uri }) => documents.get(uri)?.tokenizerStatus());
answer(connection, "labelwright/moveRow", ({ uri, move }) => documents.template(uri)?.moveRow(move));

connection.listen();
