import type { JSX } from "preact";
import type { Report, SequenceReport } from "../../core/templates/survey";
import { count, number, percent, visible } from "../../core/text/phrases";
import type { ReportRequest, ReportState } from "../../protocol/webview";
import { Histogram, Section, Tiles } from "../charts";
import { Message, Notice } from "../controls";
import { startPage, type PageProps } from "../host";
import "./report.css";

const ROWS_SHOWN = 5;

type Ask = (request: ReportRequest) => void;

function ReportPage({ state: { file, status }, ask }: PageProps<ReportState, ReportRequest>): JSX.Element {
  const isReading = status?.state !== "done";
  return (
    <>
      <header class="bar">
        <h1>{file}</h1>
        <span class="muted" role="status">
          {isReading ? "Reading the rows…" : ""}
        </span>
      </header>
      {status?.error && <Notice severity="error" text={status.error} />}
      {status && status.report.rows > 0 && <Findings report={status.report} ask={ask} />}
      {status?.report.rows === 0 && !isReading && !status.error && <p class="empty">The table has no rows.</p>}
    </>
  );
}

function Findings({
  report: { rows, cut, failed, failures, sequences, problems },
  ask,
}: {
  report: Report;
  ask: Ask;
}): JSX.Element {
  return (
    <>
      <Tiles
        tiles={[
          [number(rows), rows === 1 ? "row" : "rows"],
          [number(cut), `cut (${percent(cut, rows)})`],
          [number(failed), `failing (${percent(failed, rows)})`],
        ]}
      />
      {problems.map(({ code, severity, message, row, rows: affected }, index) => (
        <Notice
          key={index}
          severity={severity}
          text={`${count(affected, "row")} with \`${code}\`, such as row ${number(row)}. ${message}`}
        >
          <RowButton row={row} ask={ask} text={`Show row ${number(row)}`} />
        </Notice>
      ))}
      {failures.length > 1 && (
        <div class="actions failures">
          <span class="muted">{failed > failures.length ? "The first failing rows" : "Failing rows"}</span>
          {failures.map(({ row }) => (
            <RowButton key={row} row={row} ask={ask} text={number(row)} />
          ))}
        </div>
      )}
      <div class="sections">
        {sequences.map((sequence) => (
          <SequenceFindings key={sequence.name} sequence={sequence} ask={ask} />
        ))}
      </div>
    </>
  );
}

function SequenceFindings({ sequence, ask }: { sequence: SequenceReport; ask: Ask }): JSX.Element {
  const { name, budget, setting, cut, lengths, fits, longest } = sequence;
  const key = setting.join(".");
  return (
    <Section title={name} note={`${count(cut, "row")} cut`}>
      <Histogram counts={lengths} limit={budget ?? undefined} limitName={key} item="row" unit="token" />
      <div class="actions fits">
        <span class="muted">
          <Message text={`Set \`${key}\` to fit`} />
        </span>
        {fits.map(({ percent: share, length }) => (
          <button
            key={share}
            class="quiet"
            title={`Set ${key} to ${length}`}
            disabled={length === budget || length === 0}
            onClick={() => ask({ type: "set-length", setting, length })}
          >
            {share}%: <strong>{number(length)}</strong>
          </button>
        ))}
      </div>
      <table class="longest" aria-label={`The longest rows of the ${name}`}>
        <tbody>
          {longest.slice(0, ROWS_SHOWN).map(({ row, needed, text, cut: loss }) => (
            <tr key={row} title={loss}>
              <th scope="row">
                <RowButton row={row} ask={ask} text={`Row ${number(row)}`} />
              </th>
              <td class={loss ? "over" : undefined}>{count(needed, "token")}</td>
              <td class="muted" dir="auto">
                {visible(text || (loss ?? ""))}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </Section>
  );
}

function RowButton({ row, text, ask }: { row: number; text: string; ask: Ask }): JSX.Element {
  return (
    <button class="quiet link" onClick={() => ask({ type: "show-row", row })}>
      {text}
    </button>
  );
}

startPage(ReportPage);
