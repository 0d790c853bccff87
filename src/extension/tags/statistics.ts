import { basename } from "node:path";
import * as vscode from "vscode";
import { PAD } from "../../core/gector/arrays";
import type { Statistics } from "../../core/gector/stats";
import { statisticsFromJson } from "../../core/gector/stats-json";
import { COMMANDS, LANGUAGES } from "../../protocol/server";
import type { StatisticsRequest, StatisticsState } from "../../protocol/webview";
import type { CommandLine } from "../command-line";
import { savedPath } from "../commands";
import type { LanguageServer } from "../language-server";
import { Page } from "../webview";
import { buildVocabulary } from "./vocabulary";

/** A file is counted again once its edits have paused for this long. */
const QUIET_MS = 800;

/** The one page of statistics. It follows the edits of the file that it was opened for. */
export class StatisticsPanel {
  private page?: Page<StatisticsState, StatisticsRequest>;
  private uri?: vscode.Uri;
  private state: StatisticsState = { file: "", excluded: [PAD] };
  private timer?: NodeJS.Timeout;
  private turn = 0;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly server: LanguageServer,
    private readonly commandLine: CommandLine,
  ) {}

  /** A file that the language server does not have is counted once, from the disk. */
  async open(uri: vscode.Uri | undefined): Promise<void> {
    if (!uri) return;
    const isLive = vscode.workspace.textDocuments.some(
      (document) => document.uri.toString() === uri.toString() && document.languageId === LANGUAGES.tagFile,
    );
    let result: Statistics | undefined;
    const read = (line: string): unknown => (result = statisticsFromJson(line));
    if (!isLive)
      await this.commandLine.run(`Counting ${basename(uri.path)}`, ["stats", savedPath(uri), "--format", "json"], read);
    this.uri = uri;
    if (this.page) this.page.panel.reveal(undefined, true);
    else this.page = this.create();
    this.page.panel.title = `Statistics ${basename(uri.path)}`;
    this.show({ file: basename(uri.path), result });
    if (isLive) await this.count();
  }

  private create(): Page<StatisticsState, StatisticsRequest> {
    const page = new Page<StatisticsState, StatisticsRequest>(
      this.context,
      { name: "stats", title: "Statistics", preserveFocus: true },
      (request) => this.handle(request),
    );
    const listener = this.server.onChanged((uri) => {
      if (uri !== this.uri?.toString()) return;
      clearTimeout(this.timer);
      this.timer = setTimeout(() => void this.count(), QUIET_MS);
    });
    page.panel.onDidDispose(() => {
      listener.dispose();
      clearTimeout(this.timer);
      this.page = undefined;
    });
    return page;
  }

  private async handle(request: StatisticsRequest): Promise<void> {
    const { excluded } = this.state;
    if (request.type === "toggle") {
      this.show({
        excluded: excluded.includes(request.tag)
          ? excluded.filter((tag) => tag !== request.tag)
          : [...excluded, request.tag],
      });
    } else if (request.type === "settings") {
      await vscode.commands.executeCommand(COMMANDS.selectTokenizer, this.uri);
    } else if (this.uri) {
      await buildVocabulary(this.server, this.uri);
    }
  }

  private async count(): Promise<void> {
    const turn = ++this.turn;
    const result = await this.server.ask("labelwright/statistics", { uri: this.uri?.toString() ?? "" });
    // A file that was closed keeps its last figures.
    if (result && turn === this.turn) this.show({ result });
  }

  private show(change: Partial<StatisticsState>): void {
    this.state = { ...this.state, ...change };
    this.page?.show(this.state);
  }
}
