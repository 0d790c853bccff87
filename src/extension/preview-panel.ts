import { basename } from "node:path";
import * as vscode from "vscode";
import type { Span } from "../core/text/span";
import { LANGUAGES, type Preview } from "../protocol/server";
import type { PreviewRequest, PreviewState } from "../protocol/webview";
import { documentFor, reveal, type Target } from "./commands";
import { isOurs, type LanguageServer } from "./language-server";
import { MaskFiller } from "./templates/mask-filler";
import { Page } from "./webview";

/** The one preview beside the editor. It follows the active tag file or template, its edits and its cursor. */
export class PreviewPanel {
  private page?: Page<PreviewState, PreviewRequest>;
  private shown?: { uri: vscode.Uri; line: number };
  private state?: PreviewState;
  private readonly filler: MaskFiller;
  private cursor = 0;
  private turn = 0;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly server: LanguageServer,
    log: vscode.LogOutputChannel,
  ) {
    this.filler = new MaskFiller(context, log, () => this.show());
  }

  async open(target: Target): Promise<void> {
    const { uri } = await documentFor(target, Object.values(LANGUAGES), "a tag file or a template");
    const editor = vscode.window.visibleTextEditors.find(({ document }) => document.uri.toString() === uri.toString());
    this.turnTo(uri, editor?.selection.active.line ?? 0);
    this.cursor = editor?.selection.active.character ?? 0;
    if (this.page) this.page.panel.reveal(undefined, true);
    else this.page = this.create();
    await this.update();
  }

  /** From then on, the masks are filled again for each row and each edit. */
  async fillMasks(target: Target): Promise<void> {
    const document = await documentFor(target, [LANGUAGES.template], "a template of kind cloze");
    await this.open(document.uri);
    this.filler.start(document, this.state?.preview?.row?.number ?? 1, idsOf(this.state?.preview));
  }

  private create(): Page<PreviewState, PreviewRequest> {
    const page = new Page<PreviewState, PreviewRequest>(
      this.context,
      { name: "preview", title: "Preview", preserveFocus: true },
      (request) => this.handle(request),
    );
    const listeners = vscode.Disposable.from(
      this.server.onChanged((uri) => uri === this.shown?.uri.toString() && this.update()),
      vscode.window.onDidChangeActiveTextEditor((editor) => this.follow(editor)),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => this.follow(textEditor)),
    );
    page.panel.onDidDispose(() => {
      listeners.dispose();
      this.page = undefined;
      this.filler.stop();
    });
    return page;
  }

  private async handle(request: PreviewRequest): Promise<unknown> {
    switch (request.type) {
      case "command":
        return vscode.commands.executeCommand(request.command, this.shown?.uri);
      case "reveal":
        return this.revealSource(request.source);
      case "open-row": {
        const place = this.state?.preview?.rowPlace;
        return place && reveal(vscode.Uri.file(place.path), new vscode.Range(place.line - 1, 0, place.line - 1, 0));
      }
      case "stop-filling":
        return this.filler.stop();
    }
  }

  private async revealSource(span: Span): Promise<void> {
    if (!this.shown) return;
    const { uri, line } = this.shown;
    const range = await this.server.ask("labelwright/locate", { uri: uri.toString(), line, span });
    if (range)
      await reveal(uri, new vscode.Range(range.start.line, range.start.character, range.end.line, range.end.character));
  }

  private follow(editor: vscode.TextEditor | undefined): void {
    if (!editor || !isOurs(editor.document)) return;
    const { uri, languageId } = editor.document;
    const { line, character } = editor.selection.active;
    this.cursor = character;
    const isSameRecord =
      uri.toString() === this.shown?.uri.toString() && (languageId === LANGUAGES.template || line === this.shown.line);
    if (isSameRecord) return languageId === LANGUAGES.tagFile ? this.show() : undefined;
    this.turnTo(uri, line);
    void this.update();
  }

  private turnTo(uri: vscode.Uri, line: number): void {
    if (uri.toString() !== this.shown?.uri.toString()) this.filler.stop();
    this.shown = { uri, line };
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
    if (!preview) this.filler.stop();
    else if (preview.row) this.filler.follow(preview.row.number, idsOf(preview));
    this.show();
  }

  private show(): void {
    if (this.state) this.page?.show({ ...this.state, cursor: this.cursor, filling: this.filler.state });
  }
}

function idsOf(preview: Preview | undefined): string {
  return preview?.sequences.flatMap(({ runs }) => runs.map((run) => (run.type === "token" ? run.id : ""))).join() ?? "";
}
