import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { PreviewRequest, PreviewState } from "../../protocol/webview";
import { IconButton, Notice } from "../controls";
import { startPage, type PageProps } from "../host";
import { FigureView } from "./figure";
import "./preview.css";
import { fieldColours, SequenceView, SPELLINGS, type Spelling } from "./sequence";

function PreviewPage({ state: { file, preview, cursor }, ask }: PageProps<PreviewState, PreviewRequest>): JSX.Element {
  const [spelling, setSpelling] = useState<Spelling>("text");
  if (!preview) return <p class="empty">Open a tag file or a template to see what the model gets.</p>;
  const { title, row, tokenizer, problems, sequences, figures } = preview;
  const colours = fieldColours(sequences);
  return (
    <>
      <header class="bar">
        {row && <IconButton icon="chevron-left" label="Previous row" onClick={() => ask({ type: "previous-row" })} />}
        <h1>
          {row ? (
            <button class="quiet" title="Go to a row" onClick={() => ask({ type: "go-to-row" })}>
              {title}
            </button>
          ) : (
            title
          )}
        </h1>
        {row && <IconButton icon="chevron-right" label="Next row" onClick={() => ask({ type: "next-row" })} />}
        <span class="muted">{tokenizer ?? file}</span>
        <span class="spacer" />
        <span class="actions" role="group" aria-label="Show tokens as">
          {SPELLINGS.map((name) => (
            <button key={name} class="quiet" aria-pressed={name === spelling} onClick={() => setSpelling(name)}>
              {name}
            </button>
          ))}
        </span>
      </header>
      {problems.map(({ severity, message }, index) => (
        <Notice key={index} severity={severity} text={message} />
      ))}
      {figures.map((figure) => (
        <FigureView key={figure.name} figure={figure} cursor={cursor} />
      ))}
      {sequences.map((sequence) => (
        <SequenceView key={sequence.name} sequence={sequence} spelling={spelling} colours={colours} />
      ))}
      {sequences.length + problems.length === 0 && <p class="empty">This line is empty.</p>}
    </>
  );
}

startPage(PreviewPage);
