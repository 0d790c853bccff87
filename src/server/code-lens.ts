import type { CodeLens } from "vscode-languageserver";
import { head, visible } from "../core/text/phrases";
import type { Span } from "../core/text/span";
import { refusalOf } from "../core/tokens/model-input";
import { summarize } from "../core/tokens/summary";
import { COMMANDS } from "../protocol/server";
import type { TemplateRecord } from "./template-file";

/** Above the body: the current row, and what the budget does to it. Other sequences get theirs where they are set. */
export function codeLenses(uri: string, { input, template, placement, row, title }: TemplateRecord): CodeLens[] {
  const lens = (span: Span, text: string, command: string): CodeLens => ({
    range: placement.rangeOf({ start: span.start, end: span.start }),
    // VS Code would draw `$(name)` in a field's name as an icon.
    command: { title: visible(text).replaceAll("$(", "$\u200b("), command, arguments: [uri] },
  });
  const body = template.source?.body.span ?? { start: 0, end: 0 };
  const lenses: CodeLens[] = [];
  if (row)
    lenses.push(
      lens(body, "◀", COMMANDS.previousRow),
      lens(body, title, COMMANDS.goToRow),
      lens(body, "▶", COMMANDS.nextRow),
    );

  const refusal = refusalOf(input);
  if (refusal) {
    lenses.push(lens(body, `⚠ ${head(refusal.message, 90)}`, COMMANDS.openPreview));
    if (refusal.code === "tokenizer-unavailable") lenses.push(lens(body, "Try again", COMMANDS.reload));
    return lenses;
  }
  input.sequences.forEach((sequence, index) => {
    const { length, cut, padding } = summarize(sequence);
    const texts = [index === 0 ? length : `${sequence.name}: ${length}`, cut ? `✂ ${cut}` : "nothing cut", padding];
    lenses.push(...texts.map((text) => lens(sequence.source, text, COMMANDS.openPreview)));
  });
  lenses.push(lens(body, "Preview", COMMANDS.openPreview));
  if (template.recipe?.task) lenses.push(lens(body, "Classify", COMMANDS.classifyDataset));
  return lenses;
}
