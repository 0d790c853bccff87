import type { InlayHint } from "vscode-languageserver";
import { countCharacters } from "../../core/text/offsets";
import { count, head, tail, visible } from "../../core/text/phrases";
import { textOf } from "../../core/text/span";
import type { Dropped, Part, Sequence } from "../../core/tokens/model-input";
import type { CurrentRecord } from "../document";

/** Beside each field, the row's value and the place where it is cut. */
export function inlayHints({ input, placement }: CurrentRecord): InlayHint[] {
  return input.sequences.flatMap((sequence) =>
    sequence.parts
      .filter(({ kind }) => kind === "field")
      .map((part) => {
        // A field of a default prompt is written nowhere, so its hint has to name it.
        const name = part.source.end > part.source.start ? "" : `{${part.name}} `;
        const label = visible(`${name}= ${valueOf(sequence, part)}`);
        return { position: placement.rangeOf(part.source).end, label, paddingLeft: true, paddingRight: name !== "" };
      }),
  );
}

function valueOf(sequence: Sequence, part: Part): string {
  const text = textOf(sequence.text, part.span);
  const dropped = sequence.dropped.find((other) => other.part === part);
  if (!dropped) return text ? abridged(text, 60, 20) : "(empty)";
  const kept = keptText(text, dropped);
  const amount = `(${count(countCharacters(dropped.text), "character")} cut)`;
  if (dropped.side === "left") return `${amount} ${tail(dropped.text, 20)} ✂ ${abridged(kept, 24, 20)}`;
  return `${abridged(kept, 20, 24)} ✂ ${head(dropped.text, 20)} ${amount}`;
}

/** Where tokens were cut, the sequence's text still holds what they stood for. */
function keptText(text: string, dropped: Dropped): string {
  if (dropped.tokens.length === 0) return text;
  const length = Math.max(0, text.trimEnd().length - dropped.text.trimEnd().length);
  return dropped.side === "right" ? text.slice(0, length) : text.slice(dropped.text.length);
}

function abridged(text: string, first: number, last: number): string {
  return text.length <= first + last ? text : head(text, first).replace(/…$/, "") + tail(text, last);
}
