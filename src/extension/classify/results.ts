import type { ClassifiedRow } from "../../core/classify/prediction";
import type { DownloadEvent, JobEvent } from "../../protocol/inference";
import { PAGE_ROWS, type ClassifyState, type JobStatus } from "../../protocol/webview";

type Loading = Extract<JobEvent, { type: "loading" }>;

/** What one run has found so far. */
export class Results {
  status: JobStatus = { type: "preparing" };
  setup?: Loading;
  readonly rows: ClassifiedRow[] = [];
  private device?: ClassifyState["device"];
  private readonly notes: string[] = [];
  private readonly counts = { total: 0, done: 0, failed: 0, labelled: 0, agreeing: 0 };

  add(event: JobEvent | Extract<DownloadEvent, { type: "download-progress" }>): void {
    const advance = (status: JobStatus): void => {
      if (this.status.type !== "cancelling") this.status = status;
    };
    switch (event.type) {
      case "note":
        this.notes.push(event.message);
        return;
      case "download-progress":
        return advance(
          event.received < event.bytes
            ? { ...event, type: "downloading" }
            : { type: this.setup ? "loading" : "preparing" },
        );
      case "loading":
        this.setup = event;
        return advance({ type: "loading" });
      case "started":
        [this.device, this.counts.total] = [event.device, event.total];
        return advance({ type: "running" });
      case "rows":
        for (const row of event.rows) this.addRow(row);
        return;
      default:
    }
  }

  page(wanted: number): Omit<ClassifyState, "title" | "takesQueries"> {
    const page = Math.max(0, Math.min(wanted, Math.ceil(this.rows.length / PAGE_ROWS) - 1));
    const { status, device, notes, counts } = this;
    const { model, labels, textColumn } = this.setup ?? {};
    return {
      status,
      model,
      device,
      labels,
      textColumn,
      notes,
      counts,
      page,
      rows: this.rows.slice(page * PAGE_ROWS, (page + 1) * PAGE_ROWS),
    };
  }

  private addRow(row: ClassifiedRow): void {
    this.rows.push(row);
    this.counts.done++;
    if ("error" in row) {
      this.counts.failed++;
    } else if (row.given.length > 0) {
      this.counts.labelled++;
      if (row.given.includes(row.label)) this.counts.agreeing++;
    }
  }
}
