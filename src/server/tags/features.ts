import type { CancellationToken, Connection, ServerCapabilities } from "vscode-languageserver";
import type { Requests } from "../../protocol/server";
import type { Documents } from "../documents";
import { answer } from "../requests";
import { fixAllEdits, type FixAllData } from "./code-actions";
import { emphasis } from "./emphasis";
import { formatting } from "./formatting";
import { references, rename, tagAt, type TagWorkspace } from "./references";
import { derive, sentences } from "./retype";
import { rankedTags, statistics } from "./statistics";
import type { TagFile } from "./tag-file";

/** Connects the features that only tag files have, and returns what to tell the editor of them. */
export function addTagFeatures(connection: Connection, documents: Documents): ServerCapabilities {
  const on = <T>({ uri }: { uri: string }, work: (file: TagFile) => T): T | undefined => {
    const file = documents.tagFile(uri);
    return file && work(file);
  };
  function workspace(token: CancellationToken): TagWorkspace {
    const controller = new AbortController();
    token.onCancellationRequested(() => controller.abort());
    return { folders: documents.folders, open: documents.tagFiles(), signal: controller.signal };
  }
  function answerFor<Method extends Exclude<keyof Requests, "labelwright/tokens" | "labelwright/input">>(
    method: Method,
    work: (file: TagFile, params: Requests[Method]["params"]) => Promise<Requests[Method]["result"]>,
  ): void {
    answer(connection, method, (params) => on(params, (file) => work(file, params)));
  }

  connection.onDocumentFormatting(({ textDocument }) => on(textDocument, formatting));
  connection.onDocumentRangeFormatting(({ textDocument, range }) =>
    on(textDocument, (file) => formatting(file, range)),
  );
  connection.onCodeActionResolve(async (action) => {
    const data = action.data as FixAllData | undefined;
    const edits = data && (await on(data, (file) => fixAllEdits(file, data.code)));
    return edits ? { ...action, edit: { changes: { [data.uri]: edits } } } : action;
  });
  connection.onReferences(({ textDocument, position }, token) =>
    on(textDocument, (file) =>
      references(file, position, workspace(token), (message) => connection.window.showWarningMessage(message)),
    ),
  );
  connection.onPrepareRename(({ textDocument, position }) => on(textDocument, (file) => tagAt(file, position)));
  connection.onRenameRequest(({ textDocument, position, newName }, token) =>
    on(textDocument, (file) => rename(file, position, newName, workspace(token))),
  );

  answerFor("labelwright/emphasis", (file, { first, last }) => emphasis(file, first, last));
  answerFor("labelwright/sentences", (file, { line }) => sentences(file, line));
  answerFor("labelwright/derive", derive);
  answerFor("labelwright/fixAll", (file) => fixAllEdits(file));
  answerFor("labelwright/statistics", statistics);
  answerFor("labelwright/rankedTags", rankedTags);

  return {
    documentFormattingProvider: true,
    documentRangeFormattingProvider: true,
    referencesProvider: true,
    renameProvider: { prepareProvider: true },
  };
}
