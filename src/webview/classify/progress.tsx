import type { JSX } from "preact";
import { count, megabytes, number } from "../../core/text/phrases";
import { isEnd } from "../../protocol/inference";
import type { ClassifyState, JobStatus } from "../../protocol/webview";

export function isBusy(status: JobStatus): boolean {
  return !isEnd(status);
}

function describe({ status, counts }: ClassifyState): { text: string; share?: number } {
  const { done, total } = counts;
  const rows = `${number(done)} of ${count(total, "row")}`;
  switch (status.type) {
    case "preparing":
      return { text: "Reading the labels and the data…" };
    case "downloading":
      return {
        text: `Downloading ${status.name}: ${megabytes(status.received)} of ${megabytes(status.bytes)}`,
        share: status.received / status.bytes,
      };
    case "loading":
      return { text: "Loading the model…" };
    case "learning":
      return {
        text: `Learning: ${number(status.done)} of ${count(status.total, "text")}`,
        share: status.done / status.total,
      };
    case "running":
      return { text: rows, share: total ? done / total : 0 };
    case "cancelling":
      return { text: "Cancelling…" };
    case "cancelled":
      return { text: total ? `Cancelled after ${rows}` : "Cancelled" };
    case "failed":
      return { text: done ? `Stopped after ${rows}` : "Nothing was classified" };
    case "finished":
      return { text: `${count(done - counts.failed, "row")} classified` };
  }
}

export function Progress({ state }: { state: ClassifyState }): JSX.Element {
  const { text, share } = describe(state);
  const { failed, labelled, agreeing } = state.counts;
  const facts = [text];
  if (failed > 0) facts.push(`${number(failed)} failed`);
  if (labelled > 0) facts.push(`${number(agreeing)} of ${number(labelled)} agree with their label`);
  return (
    <>
      {isBusy(state.status) &&
        (share === undefined ? (
          <progress key="unknown" aria-label="Progress" />
        ) : (
          <progress key="known" aria-label="Progress" value={share} />
        ))}
      <span class="status spacer" role="status">
        {facts.join(" · ")}
      </span>
    </>
  );
}
