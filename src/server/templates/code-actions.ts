import { CodeActionKind, type CodeAction, type CodeActionParams } from "vscode-languageserver";
import type { TemplateFile } from "./template-file";

export async function templateActions(file: TemplateFile, { context }: CodeActionParams): Promise<CodeAction[]> {
  const { problems, placement } = await file.problems();
  return context.diagnostics.flatMap((diagnostic) => {
    // The diagnostic may be older than the text.
    const offset = placement.offsetAt(diagnostic.range.start);
    const fix = problems.find(({ code, span }) => code === diagnostic.code && span.start === offset)?.fix;
    if (!fix) return [];
    const edits = fix.edits.map(({ span, text }) => ({ range: placement.rangeOf(span), newText: text }));
    return {
      title: fix.title.replaceAll("`", ""),
      kind: CodeActionKind.QuickFix,
      diagnostics: [diagnostic],
      isPreferred: true,
      edit: { changes: { [file.uri]: edits } },
    };
  });
}
