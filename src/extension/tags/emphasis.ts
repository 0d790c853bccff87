import * as vscode from "vscode";
import { LANGUAGES, type Emphasis } from "../../protocol/server";
import type { LanguageServer } from "../language-server";

/** Lines beyond the screen are decorated too, so that scrolling does not show bare ones. */
const MARGIN_LINES = 40;

/** Dims the delimiters and `$KEEP`, and marks the edits, in the lines on the screen. A grammar can do neither. */
export function emphasizeEdits(server: LanguageServer): vscode.Disposable {
  const rangeBehavior = vscode.DecorationRangeBehavior.ClosedClosed;
  const styles = {
    faint: vscode.window.createTextEditorDecorationType({
      rangeBehavior,
      color: new vscode.ThemeColor("labelwright.faintForeground"),
    }),
    edits: vscode.window.createTextEditorDecorationType({
      rangeBehavior,
      backgroundColor: new vscode.ThemeColor("labelwright.editBackground"),
      borderRadius: "3px",
    }),
  };

  async function decorate(editor: vscode.TextEditor): Promise<void> {
    const { document, visibleRanges } = editor;
    const { version } = document;
    const isOn =
      document.languageId === LANGUAGES.tagFile &&
      vscode.workspace.getConfiguration("labelwright", document).get("emphasizeEdits", true);
    const first = Math.max(0, (visibleRanges[0]?.start.line ?? 0) - MARGIN_LINES);
    const last = (visibleRanges.at(-1)?.end.line ?? 0) + MARGIN_LINES;
    let lines: Emphasis | undefined;
    if (isOn)
      lines = await server
        .ask("labelwright/emphasis", { uri: document.uri.toString(), first, last })
        .catch(() => undefined);
    if (document.version !== version) return;
    for (const name of ["faint", "edits"] as const) {
      const ranges = (lines ?? []).flatMap(({ line, [name]: spans }) =>
        spans.map(({ start, end }) => new vscode.Range(line, start, line, end)),
      );
      editor.setDecorations(styles[name], ranges);
    }
  }

  function decorateAll(uri?: string): void {
    for (const editor of vscode.window.visibleTextEditors)
      if (!uri || editor.document.uri.toString() === uri) void decorate(editor);
  }

  decorateAll();
  return vscode.Disposable.from(
    ...Object.values(styles),
    server.onChanged(decorateAll),
    vscode.window.onDidChangeVisibleTextEditors(() => decorateAll()),
    vscode.window.onDidChangeTextEditorVisibleRanges(
      ({ textEditor }) => textEditor.document.languageId === LANGUAGES.tagFile && decorate(textEditor),
    ),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("labelwright") && decorateAll()),
  );
}
