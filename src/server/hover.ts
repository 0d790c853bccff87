import { MarkupKind, type Hover, type Position } from "vscode-languageserver";
import { countCharacters } from "../core/text/offsets";
import { count, head, number } from "../core/text/phrases";
import { contains, overlaps, textOf } from "../core/text/span";
import type { Part, Sequence, Token } from "../core/tokens/model-input";
import { summarize, trackTitle } from "../core/tokens/summary";
import type { CurrentRecord } from "./document";
import { code, escapeMarkdown, table } from "./markdown";

const MOST_ROWS = 9;
const LAST_ROWS = 3;

/** The subwords of the word or field under the cursor, below the paragraphs of `about`. */
export function tokensHover(
  { input, placement, tokenizer, title }: CurrentRecord,
  position: Position,
  about: readonly string[] = [],
): Hover | undefined {
  const offset = placement.offsetAt(position);
  const found = input.sequences.flatMap((sequence) => {
    // A cloze block is several parts where it has a space before it, or options.
    const parts = sequence.parts.filter(({ source }) => contains(source, offset));
    const part = parts.find(({ kind }) => kind === "field") ?? parts.at(-1);
    return part ? { sequence, part, parts } : [];
  });
  if (!found[0]) return undefined;
  const paragraphs = found.flatMap(({ sequence, part, parts }) => {
    const length = `${found.length > 1 ? `${sequence.name}: ` : ""}${summarize(sequence).length}`;
    return [...describePart(sequence, part, parts), [title, length, tokenizer ?? ""].map(escapeMarkdown).join(" · ")];
  });
  const value = [...about, ...paragraphs].join("\n\n");
  return { contents: { kind: MarkupKind.Markdown, value }, range: placement.rangeOf(found[0].part.source) };
}

function describePart(sequence: Sequence, part: Part, parts: readonly Part[]): string[] {
  const touches = ({ origin }: Token): boolean =>
    origin.kind === "text" && parts.some(({ span }) => overlaps(origin.span, span));
  // Every token that a hover shows is attended to.
  const tracks = Object.entries(sequence.tracks).filter(([name]) => name !== "attention_mask");
  const kept = sequence.tokens.flatMap((token, position) => {
    if (!touches(token)) return [];
    return [
      [
        String(position),
        code(token.piece),
        String(token.id),
        ...tracks.map(([, track]) => code(String(track[position]))),
      ],
    ];
  });
  const cut = sequence.dropped.flatMap(({ tokens, position }) =>
    tokens.flatMap((token, index) => {
      if (!touches(token)) return [];
      return [[`✂ ${position + index}`, `~~${code(token.piece)}~~`, `~~${token.id}~~`, ...tracks.map(() => "–")]];
    }),
  );
  const dropped = sequence.dropped.find((other) => other.part === part || other.tokens.some(touches));
  const rows = dropped?.side === "left" ? [...cut, ...kept] : [...kept, ...cut];

  const name =
    part.kind === "field"
      ? `{${part.name}}`
      : part.kind === "soft"
        ? "soft slots"
        : head(textOf(sequence.text, part.span), 40);
  const paragraphs = [`**${code(name)}** · ${count(rows.length, "subword")}`];
  if (rows.length > 0) {
    const header = ["position", "subword", "id", ...tracks.map(([track]) => escapeMarkdown(trackTitle(track)))];
    const gap = ["⋮", `${number(rows.length - MOST_ROWS + 1)} more`];
    const shown =
      rows.length > MOST_ROWS ? [...rows.slice(0, MOST_ROWS - LAST_ROWS - 1), gap, ...rows.slice(-LAST_ROWS)] : rows;
    paragraphs.push(table(header, shown));
  }
  if (dropped) {
    const amount = cut.length > 0 ? count(cut.length, "subword") : count(countCharacters(dropped.text), "character");
    const loss = kept.length > 0 ? `the model never sees ${amount} of it` : "the model never sees it";
    paragraphs.push(`✂ **${escapeMarkdown(dropped.reason.replace(/^./, (first) => first.toUpperCase()))}**: ${loss}.`);
  } else if (rows.length === 0) {
    paragraphs.push("The tokenizer makes no subword of this, so the model never sees it.");
  } else if (sequence.rule) {
    paragraphs.push(escapeMarkdown(sequence.rule));
  }
  return paragraphs;
}
