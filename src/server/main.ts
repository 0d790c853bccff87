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
import { inputPreview, preview, samplePreview, textPreview } from "./preview";
import { answer } from "./requests";
import { ACTION_KINDS, codeActions as tagActions } from "./tags/code-actions";
import { completion as tagCompletion } from "./tags/completion";
import { addTagFeatures } from "./tags/features";
import { tagHover } from "./tags/hover";
import { tagHints } from "./tags/inlay-hints";
import { codeActions } from "./templates/code-actions";
import { codeLenses } from "./templates/code-lens";
import { completion } from "./templates/completion";
import { hover as templateHover } from "./templates/hover";
import { inlayHints } from "./templates/inlay-hints";

const TRIGGERS = { tagFile: ["$", "_"], template: ["{", "'", '"', "/"] };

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
      completionProvider: { triggerCharacters: [...TRIGGERS.tagFile, ...TRIGGERS.template] },
      codeActionProvider: { codeActionKinds: ACTION_KINDS, resolveProvider: true },
      ...tagCapabilities,
    },
  };
});

connection.onHover(async ({ textDocument: { uri }, position }) => {
  const template = documents.template(uri);
  if (template) return templateHover(template, position);
  const tagFile = documents.tagFile(uri);
  const ofTag = tagFile && (await tagHover(tagFile, position));
  if (ofTag) return ofTag;
  const record = await documents.get(uri)?.recordAt(position.line);
  return record && hover(record, position);
});

connection.onCompletion(({ textDocument: { uri }, position, context }) => {
  const [tagFile, template] = [documents.tagFile(uri), documents.template(uri)];
  const trigger = context?.triggerCharacter;
  if (trigger && !TRIGGERS[tagFile ? "tagFile" : "template"].includes(trigger)) return undefined;
  return tagFile ? tagCompletion(tagFile, position) : template && completion(template, position);
});

connection.onCodeAction((params) => {
  const { uri } = params.textDocument;
  const [tagFile, template] = [documents.tagFile(uri), documents.template(uri)];
  return tagFile ? tagActions(tagFile, params) : template && codeActions(template, params);
});

connection.onCodeLens(async ({ textDocument: { uri } }) => {
  const template = documents.template(uri);
  return template && codeLenses(uri, await template.recordAt(), template.surveyed());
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
answer(connection, "labelwright/locate", ({ uri, line, span }) =>
  documents
    .get(uri)
    ?.recordAt(line)
    .then(({ placement }) => placement.rangeOf(span)),
);
answer(connection, "labelwright/tokens", (params) => textPreview(documents, params));
answer(connection, "labelwright/input", (params) => inputPreview(documents, params));
answer(connection, "labelwright/sample", ({ uri, ids }) =>
  documents
    .template(uri)
    ?.recordAt()
    .then((record) => samplePreview(record, ids)),
);
answer(connection, "labelwright/report", ({ uri }) => documents.template(uri)?.report());
answer(connection, "labelwright/tokenizer", ({ uri }) => documents.get(uri)?.tokenizerStatus());
answer(connection, "labelwright/moveRow", ({ uri, move }) => documents.template(uri)?.moveRow(move));

connection.listen();
