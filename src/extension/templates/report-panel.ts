import { basename } from "node:path";
import * as vscode from "vscode";
import { COMMANDS } from "../../protocol/server";
import type { ReportRequest, ReportState } from "../../protocol/webview";
import type { LanguageServer } from "../language-server";
import { SinglePage } from "../webview";
import { changeSetting } from "./settings";

/** The one report over a template's rows. It follows the edits of the template that it was opened for. */
export class ReportPanel {
  private readonly page: SinglePage<ReportState, ReportRequest>;
  private document?: vscode.TextDocument;
  private state: ReportState = { file: "" };
  private turn = 0;

  constructor(
    context: vscode.ExtensionContext,
    private readonly server: LanguageServer,
  ) {
    this.page = new SinglePage(
      context,
      "report",
      (request) => this.handle(request),
      () => [server.onChanged((uri) => uri === this.document?.uri.toString() && this.update())],
    );
  }

  async open(document: vscode.TextDocument): Promise<void> {
    this.document = document;
    this.state = { file: basename(document.uri.path) };
    this.page.open(`Report ${this.state.file}`);
    this.page.show(this.state);
    await this.update();
  }

  private async handle(request: ReportRequest): Promise<void> {
    if (!this.document) return;
    const { uri } = this.document;
    if (request.type === "set-length")
      return changeSetting(await vscode.workspace.openTextDocument(uri), request.setting, request.length);
    await vscode.workspace.openTextDocument(uri);
    await this.server.ask("labelwright/moveRow", { uri: uri.toString(), move: { to: request.row } });
    await vscode.commands.executeCommand(COMMANDS.openPreview, uri);
  }

  private async update(): Promise<void> {
    const turn = ++this.turn;
    const status = await this.server.ask("labelwright/report", { uri: this.document?.uri.toString() ?? "" });
    // A file that was closed keeps its last figures, and so does one whose rows are about to be read again.
    if (!status || turn !== this.turn) return;
    const earlier = status.state === "reading" && status.report.rows === 0 ? this.state.status : undefined;
    this.state = { file: this.state.file, status: earlier ? { ...earlier, state: "reading" } : status };
    this.page.show(this.state);
  }
}
