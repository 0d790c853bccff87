import { MarkupKind, type Hover, type Position } from "vscode-languageserver";
import { effectOf, subjectOf } from "../../core/gector/describe";
import { itemAt, tagSpans } from "../../core/gector/line";
import { count, head } from "../../core/text/phrases";
import { inLine } from "../lines";
import { code, message } from "../markdown";
import type { TagFile } from "./tag-file";

/** What the tag under the cursor does to its word, its id, and how often the file uses it. */
export async function tagHover(file: TagFile, { line, character }: Position): Promise<Hover | undefined> {
  const { lines, project, index } = await file.encoded(line);
  const { dialect } = project;
  const items = lines[0]?.items ?? [];
  const found = itemAt(items, character, dialect.delimiters);
  const [tag, span] = [found?.item.tags[found.tag], found && tagSpans(found.item, dialect.delimiters)[found.tag]];
  if (!found || !tag || !span) return undefined;

  const word = subjectOf(found.item.word, found.item.tags, found.tag, dialect);
  const { vocabulary } = dialect;
  const id = vocabulary?.ids.get(tag);
  const facts = [
    !vocabulary
      ? "No vocabulary is set"
      : id === undefined
        ? `Not in the vocabulary: it trains as the unknown label, id ${vocabulary.unknownId}`
        : `Id ${id} in the vocabulary`,
    `used ${index.byLine.isComplete ? "" : "at least "}${count(index.uses.get(tag) ?? 1, "time")} in this file`,
  ];
  const value = [
    `**${code(head(tag, 60))}**`,
    message(effectOf(word, items[found.index + 1]?.word, tag, dialect).sentence),
    facts.join(" · "),
  ].join("\n\n");
  return { contents: { kind: MarkupKind.Markdown, value }, range: inLine(line).rangeOf(span) };
}
