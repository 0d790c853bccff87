import {
  LSPErrorCodes,
  ResponseError,
  type CancellationToken,
  type Connection,
  type ServerCapabilities,
} from "vscode-languageserver";
import { Failure } from "../../core/problems";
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
  async function inWorkspace<T>(token: CancellationToken, work: (workspace: TagWorkspace) => Promise<T>): Promise<T> {
    const controller = new AbortController();
    token.onCancellationRequested(() => controller.abort());
    try {
      return await work({ folders: documents.folders, open: documents.tagFiles(), signal: controller.signal });
    } catch (error) {
      if (controller.signal.aborted) throw new ResponseError(LSPErrorCodes.RequestCancelled, "It was cancelled.");
      throw error instanceof Failure ? new ResponseError(LSPErrorCodes.RequestFailed, error.message) : error;
    }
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
      inWorkspace(token, (workspace) =>
        references(file, position, workspace, (message) => connection.window.showWarningMessage(message)),
      ),
    ),
  );
  connection.onPrepareRename(({ textDocument, position }) => on(textDocument, (file) => tagAt(file, position)));
  connection.onRenameRequest(({ textDocument, position, newName }, token) =>
    on(textDocument, (file) => inWorkspace(token, (workspace) => rename(file, position, newName, workspace))),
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
