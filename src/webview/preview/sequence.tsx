import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { countCharacters, firstCharacters } from "../../core/text/offsets";
import { count, number, visible } from "../../core/text/phrases";
import type { Run, SequencePreview, TokenRun } from "../../core/tokens/preview";
import { TRACK_TITLES } from "../../core/tokens/summary";

export const SPELLINGS = ["text", "subwords", "ids"] as const;
export type Spelling = (typeof SPELLINGS)[number];

const FIELD_COLOURS = 4;
/** Dropped text is folded beyond this, so that what follows it stays in sight. */
const FOLDED_CHARACTERS = 320;

type Colours = ReadonlyMap<string, number>;

function tokensOf({ runs }: SequencePreview): TokenRun[] {
  return runs.filter((run) => run.type === "token");
}

/** A field has one colour in all of a row's sequences. */
export function fieldColours(sequences: readonly SequencePreview[]): Colours {
  const fields = new Set(sequences.flatMap(tokensOf).flatMap(({ origin, from }) => (origin === "field" ? from : [])));
  return new Map([...fields].map((name, index) => [name, index % FIELD_COLOURS]));
}

function toneOf({ origin, from }: TokenRun, colours: Colours): string {
  return origin === "field" ? `from-field-${colours.get(from)}` : `from-${origin}`;
}

export function SequenceView({
  sequence,
  spelling,
  colours,
}: {
  sequence: SequencePreview;
  spelling: Spelling;
  colours: Colours;
}): JSX.Element {
  const { name, summary, runs } = sequence;
  const shares = new Map<string, { tone: string; from: string; tokens: number }>();
  for (const token of tokensOf(sequence)) {
    const key = `${token.origin} ${token.from}`;
    shares.set(key, {
      tone: toneOf(token, colours),
      from: token.from,
      tokens: (shares.get(key)?.tokens ?? 0) + token.repeats,
    });
  }
  return (
    <section class="sequence" aria-label={name}>
      <div class="bar">
        <h2>{name}</h2>
        <span>{summary.length}</span>
        <span class="muted">{summary.padding}</span>
        {summary.cut && <span class="cut">✂ {summary.cut}</span>}
      </div>
      <div class="budget" aria-hidden="true">
        {[...shares].map(([key, { tone, tokens }]) => (
          <span key={key} class={tone} style={{ flexGrow: tokens }} />
        ))}
      </div>
      <ul class="legend">
        {[...shares].map(([key, { tone, from, tokens }]) => (
          <li key={key} class={tone}>
            {from} <span class="muted">{number(tokens)}</span>
          </li>
        ))}
      </ul>
      <div class={`tokens as-${spelling}`} dir={spelling === "text" ? "auto" : "ltr"}>
        {runs.map((run, index) => {
          if (run.type === "token")
            return <TokenView key={index} token={run} spelling={spelling} tone={toneOf(run, colours)} />;
          if (run.type === "dropped") return <DroppedView key={index} run={run} />;
          return (
            <span key={index} class="muted">
              {` ${count(run.tokens, "more token")} not shown `}
            </span>
          );
        })}
      </div>
    </section>
  );
}

function TokenView({ token, spelling, tone }: { token: TokenRun; spelling: Spelling; tone: string }): JSX.Element {
  const { id, piece, text, position, repeats, from, tracks } = token;
  const shown = spelling === "ids" ? String(id) : visible(spelling === "subwords" ? piece : text) || "·";
  const facts = [
    `${visible(piece)} · id ${id}`,
    `position ${position}${repeats > 1 ? ` to ${position + repeats - 1}` : ""} · ${from}`,
    ...Object.entries(tracks).map(([name, value]) => `${TRACK_TITLES[name] ?? name}: ${value}`),
  ];
  return (
    <>
      <span class={`token ${tone}`} title={facts.join("\n")}>
        {shown}
        {repeats > 1 && <small> × {number(repeats)}</small>}
      </span>
      {Array.from(text.matchAll(/\n/g), (_, index) => (
        <br key={index} />
      ))}
    </>
  );
}

function DroppedView({ run: { text, from, reason, more } }: { run: Extract<Run, { type: "dropped" }> }): JSX.Element {
  const [unfolded, setUnfolded] = useState(false);
  const shown = unfolded ? text : firstCharacters(text, FOLDED_CHARACTERS);
  const folded = countCharacters(text) - countCharacters(shown);
  return (
    <>
      <del title={`${from}: ${reason}`}>{shown}</del>
      {folded > 0 && (
        <button class="quiet unfold" onClick={() => setUnfolded(true)}>
          {`${number(folded)}${more ? "+" : ""} more characters cut…`}
        </button>
      )}
      {folded === 0 && more && <span class="muted"> …and more</span>}
    </>
  );
}
