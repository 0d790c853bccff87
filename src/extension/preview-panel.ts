import { basename } from "node:path";
import * as vscode from "vscode";
import { COMMANDS, LANGUAGES } from "../protocol/server";
import type { PreviewRequest, PreviewState } from "../protocol/webview";
import { documentFor, type Target } from "./commands";
import { isOurs, type LanguageServer } from "./language-server";
import { Page } from "./webview";

const ROW_COMMANDS: Record<PreviewRequest["type"], string> = {
  "previous-row": COMMANDS.previousRow,
  "next-row": COMMANDS.nextRow,
  "go-to-row": COMMANDS.goToRow,
};

/** The one preview beside the editor. It follows the active tag file or template, its edits and its cursor. */
export class PreviewPanel {
  private page?: Page<PreviewState, PreviewRequest>;
  private shown?: { uri: vscode.Uri; line: number };
  private state?: PreviewState;
  private cursor = 0;
  private turn = 0;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly server: LanguageServer,
  ) {}

  async open(target: Target): Promise<void> {
    const { uri } = await documentFor(target, Object.values(LANGUAGES), "a tag file or a template");
    const editor = vscode.window.visibleTextEditors.find(({ document }) => document.uri.toString() === uri.toString());
    this.shown = { uri, line: editor?.selection.active.line ?? 0 };
    this.cursor = editor?.selection.active.character ?? 0;
    if (this.page) this.page.panel.reveal(undefined, true);
    else this.page = this.create();
    await this.update();
  }

  private create(): Page<PreviewState, PreviewRequest> {
    const page = new Page<PreviewState, PreviewRequest>(
      this.context,
      { name: "preview", title: "Preview", preserveFocus: true },
      ({ type }) => vscode.commands.executeCommand(ROW_COMMANDS[type], this.shown?.uri),
    );
    const listeners = vscode.Disposable.from(
      this.server.onChanged((uri) => uri === this.shown?.uri.toString() && this.update()),
      vscode.window.onDidChangeActiveTextEditor((editor) => this.follow(editor)),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => this.follow(textEditor)),
    );
    page.panel.onDidDispose(() => {
      listeners.dispose();
      this.page = undefined;
    });
    return page;
  }

  private follow(editor: vscode.TextEditor | undefined): void {
    if (!editor || !isOurs(editor.document)) return;
    const { uri, languageId } = editor.document;
    const { line, character } = editor.selection.active;
    this.cursor = character;
    const isSameRecord =
      uri.toString() === this.shown?.uri.toString() && (languageId === LANGUAGES.template || line === this.shown.line);
    if (isSameRecord) return languageId === LANGUAGES.tagFile ? this.show() : undefined;
    this.shown = { uri, line };
    void this.update();
  }

  private async update(): Promise<void> {
    if (!this.shown) return;
    const { uri, line } = this.shown;
    const turn = ++this.turn;
    const preview = await this.server.ask("labelwright/preview", { uri: uri.toString(), line });
    if (turn !== this.turn || !this.page) return;
    const file = basename(uri.path);
    this.page.panel.title = `Preview ${file}`;
    this.state = { file, preview };
    this.show();
  }

  private show(): void {
    if (this.state) this.page?.show({ ...this.state, cursor: this.cursor });
  }
}
