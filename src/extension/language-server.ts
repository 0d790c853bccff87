import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { CHANGED, LANGUAGES, RELOAD, type Changed, type Requests } from "../protocol/server";

export function isOurs(document: vscode.TextDocument): boolean {
  return document.languageId === LANGUAGES.tagFile || document.languageId === LANGUAGES.template;
}

/** The extension's end of the language server, which starts when the first file needs it, in a trusted workspace. */
export class LanguageServer {
  private client?: Promise<LanguageClient>;
  private readonly changes = new vscode.EventEmitter<string>();
  /** Fires with the URI of a document whose answers may have changed. */
  readonly onChanged = this.changes.event;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  start(): Promise<LanguageClient> {
    return (this.client ??= this.launch());
  }

  async ask<Method extends keyof Requests>(
    method: Method,
    params: Requests[Method]["params"],
  ): Promise<Requests[Method]["result"] | undefined> {
    if (!vscode.workspace.isTrusted) return undefined;
    const client = await this.start();
    return (await client.sendRequest<Requests[Method]["result"] | null>(method, params)) ?? undefined;
  }

  async reload(): Promise<void> {
    await (await this.client)?.sendNotification(RELOAD);
  }

  async stop(): Promise<void> {
    await (await this.client)?.stop();
  }

  private async launch(): Promise<LanguageClient> {
    const { LanguageClient, TransportKind } = await import("vscode-languageclient/node");
    const client = new LanguageClient(
      "labelwright",
      "Labelwright",
      { module: this.context.asAbsolutePath("dist/server.js"), transport: TransportKind.ipc },
      {
        documentSelector: Object.values(LANGUAGES).flatMap((language) =>
          ["file", "untitled"].map((scheme) => ({ language, scheme })),
        ),
        outputChannel: this.log,
      },
    );
    client.onNotification(CHANGED, ({ uri }: Changed) => this.changes.fire(uri));
    await client.start();
    return client;
  }
}
