import type { CodeLens } from "vscode-languageserver";
import { head, visible } from "../../core/text/phrases";
import type { Span } from "../../core/text/span";
import { refusalOf } from "../../core/tokens/model-input";
import { summarize } from "../../core/tokens/summary";
import { COMMANDS } from "../../protocol/server";
import type { TemplateRecord } from "./template-file";

/** At the end of the settings, the current row. At each sequence, what its budget does to that row. */
export function codeLenses(uri: string, { input, template, placement, row, title }: TemplateRecord): CodeLens[] {
  const lens = (span: Span, text: string, command: string): CodeLens => ({
    range: placement.rangeOf({ start: span.start, end: span.start }),
    // VS Code would draw `$(name)` in a field's name as an icon.
    command: { title: visible(text).replaceAll("$(", "$\u200b("), command, arguments: [uri] },
  });
  const fence = template.source?.closing ?? { start: 0, end: 0 };
  const lenses: CodeLens[] = [];
  if (row)
    lenses.push(
      lens(fence, "◀", COMMANDS.previousRow),
      lens(fence, title, COMMANDS.goToRow),
      lens(fence, "▶", COMMANDS.nextRow),
    );
  lenses.push(lens(fence, "Preview", COMMANDS.openPreview));
  if (template.recipe?.task) lenses.push(lens(fence, "Classify", COMMANDS.classifyDataset));

  const refusal = refusalOf(input);
  if (refusal?.code === "tokenizer-unavailable") lenses.push(lens(fence, "Try again", COMMANDS.reload));
  if (refusal)
    lenses.push(lens(template.source?.body.span ?? fence, `⚠ ${head(refusal.message, 90)}`, COMMANDS.openPreview));
  input.sequences.forEach((sequence, index) => {
    const { length, cut, padding } = summarize(sequence);
    const texts = [index === 0 ? length : `${sequence.name}: ${length}`, cut ? `✂ ${cut}` : "nothing cut", padding];
    lenses.push(...texts.map((text) => lens(sequence.source, text, COMMANDS.openPreview)));
  });
  return lenses;
}
