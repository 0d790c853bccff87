import * as vscode from "vscode";
import type { RankedLabel } from "../../core/classify/prediction";
import { messageOf } from "../../core/problems";
import { DEFAULT_MODEL } from "../../core/settings";
import { megabytes } from "../../core/text/phrases";
import type { Edit } from "../../core/workbench/edits";
import { shownText } from "../../core/workbench/operations";
import type { Sheet } from "../../core/workbench/sheet";
import { DECLINED } from "../../platform/hub/model-files";
import type { ClassifyJob, JobEvent } from "../../protocol/inference";
import type { Suggesting } from "../../protocol/workbench";
import { chosenDecoding, chosenDevice, InferenceProcess, type DownloadProgress } from "../inference-process";
import type { TableDocument } from "./document";
import type { Opened } from "./opened";

const ROWS_IN_JOB = 200;
const LABELS_SUGGESTED = 5;
/** The model reads a few hundred tokens at most. */
const MOST_CHARACTERS = 20_000;
/** Each is held in memory. */
const MOST_ROWS = 250_000;
const IS_ON = "labelwright.workbench.suggests";

export type Suggestion = { readonly top: readonly RankedLabel[] } | { readonly error: string };

/** Has the model rank the labels for the rows in sight, and then, if asked, for all. It never edits the table. */
export class Suggester {
  private scope: "off" | "page" | "all";
  private readonly known = new Map<number, Suggestion>();
  /** What the suggestions in `known` were made with. */
  private basis?: { opened: Opened; key: string };
  private inSight: readonly number[] = [];
  private job?: { readonly rows: Set<number>; readonly controller: AbortController; hasStarted: boolean };
  private isWorking = false;
  private failure?: string;
  private doing?: string;
  private nextNumber = 1;
  private readonly inference: InferenceProcess;

  constructor(
    private readonly context: vscode.ExtensionContext,
    log: vscode.LogOutputChannel,
    private readonly document: TableDocument,
    private readonly changed: () => void,
  ) {
    this.inference = new InferenceProcess(context, log);
    this.scope = context.workspaceState.get(IS_ON) ? "page" : "off";
  }

  get status(): Suggesting {
    const state = !vscode.workspace.isTrusted
      ? "untrusted"
      : this.scope === "off"
        ? "off"
        : this.failure
          ? "failed"
          : this.isWorking
            ? "working"
            : "idle";
    const model = this.document.opened?.settings.model ?? DEFAULT_MODEL;
    return { state, message: this.failure ?? this.doing, model, rows: this.known.size, isForAll: this.scope === "all" };
  }

  of(row: number): Suggestion | undefined {
    return this.scope === "off" ? undefined : this.known.get(row);
  }

  best(row: number): RankedLabel | undefined {
    const suggestion = this.of(row);
    return suggestion && "top" in suggestion ? suggestion.top[0] : undefined;
  }

  all(): (RankedLabel & { row: number })[] {
    return [...this.known.keys()].flatMap((row) => {
      const best = this.best(row);
      return best ? { row, ...best } : [];
    });
  }

  setScope(scope: Suggester["scope"]): void {
    if (scope !== "all") this.job?.controller.abort();
    [this.scope, this.failure, this.nextNumber] = [scope, undefined, 1];
    void this.context.workspaceState.update(IS_ON, scope !== "off");
    void this.work();
  }

  /** Called before each showing, with the rows in the order in which they are wanted. */
  see(rows: readonly number[]): void {
    const { opened } = this.document;
    const key = JSON.stringify([
      opened?.settings.model,
      opened?.sheet.settings.textColumn,
      opened && namesIn(opened.sheet),
    ]);
    if (opened?.isIndexed && (opened !== this.basis?.opened || key !== this.basis.key)) {
      [this.basis, this.failure, this.nextNumber] = [{ opened, key }, undefined, 1];
      this.known.clear();
      this.job?.rows.clear();
    }
    if (opened !== this.basis?.opened) this.known.clear();
    this.inSight = rows;
    const [first] = rows.filter((row) => !this.known.has(row));
    // A job that is still loading its model is left to do so.
    if (this.job?.hasStarted && first !== undefined && !this.job.rows.has(first)) this.job.controller.abort();
    void this.work();
  }

  /** A row's suggestion goes with its text. */
  forget({ changes }: Edit): void {
    const textColumn = this.document.opened?.sheet.settings.textColumn;
    for (const change of changes) {
      if (change.type !== "cells" || change.column !== textColumn) continue;
      for (const [row] of change.cells) for (const rows of [this.known, this.job?.rows]) rows?.delete(row);
    }
  }

  dispose(): void {
    this.scope = "off";
    this.job?.controller.abort();
    if (!this.isWorking) this.inference.stop();
  }

  private async work(): Promise<void> {
    if (this.isWorking) return;
    for (let rows = this.nextRows(); rows.length > 0; rows = this.nextRows()) {
      this.isWorking = true;
      await this.classify(rows).catch((error: unknown) => (this.failure = messageOf(error)));
    }
    if (!this.isWorking) return;
    [this.isWorking, this.doing, this.job] = [false, undefined, undefined];
    if (this.scope === "off") this.inference.stop();
    this.changed();
  }

  private nextRows(): number[] {
    const { opened } = this.document;
    if (this.scope === "off" || this.failure || !vscode.workspace.isTrusted || !opened || opened !== this.basis?.opened)
      return [];
    const rows = this.inSight.filter((row) => !this.known.has(row));
    if (rows.length > 0 || this.scope !== "all") return rows;
    const last = Math.min(opened.sheet.rowCount, MOST_ROWS);
    while (this.nextNumber <= last && this.known.has(opened.sheet.idOf(this.nextNumber))) this.nextNumber++;
    for (let number = this.nextNumber; number <= last && rows.length < ROWS_IN_JOB; number++) {
      const row = opened.sheet.idOf(number);
      if (!this.known.has(row)) rows.push(row);
    }
    if (rows.length === 0) this.scope = "page";
    return rows;
  }

  private async classify(rows: readonly number[]): Promise<void> {
    const sheet = this.basis?.opened.sheet;
    if (!sheet) return;
    const labels = namesIn(sheet);
    if (labels.length < 2) return void (this.failure = "Add two labels or more, for the model to choose from.");
    const own = { rows: new Set(rows), controller: new AbortController(), hasStarted: false };
    this.job = own;
    const queries: string[] = [];
    for (const row of rows) {
      const { content } = await sheet.row(row);
      queries.push(
        "cells" in content ? shownText(content.cells.get(sheet.settings.textColumn)).slice(0, MOST_CHARACTERS) : "",
      );
    }
    const job: ClassifyJob = {
      file: this.document.path,
      queries,
      overrides: { labels },
      decode: chosenDecoding(),
      device: chosenDevice(),
      top: LABELS_SUGGESTED,
    };

    const onEvent = (event: JobEvent | DownloadProgress): void => {
      if (event.type === "download-progress")
        this.doing = `Downloading ${event.name}: ${megabytes(event.received)} of ${megabytes(event.bytes)}`;
      if (event.type === "loading" && this.known.size === 0) this.doing = "Loading the model…";
      if (event.type === "started") [own.hasStarted, this.doing] = [true, undefined];
      for (const result of event.type === "rows" ? event.rows : []) {
        const row = rows[result.row - 1] ?? -1;
        if (!own.rows.has(row)) continue;
        // Greedy decoding can end at a label that is not the likeliest.
        const top = "top" in result && [
          { label: result.label, score: result.score },
          ...result.top.filter(({ label }) => label !== result.label),
        ];
        this.known.set(row, top ? { top } : { error: "error" in result ? result.error : "" });
      }
      this.changed();
    };
    const end = await this.inference.run({ type: "classify", job }, own.controller.signal, onEvent);
    // The question about a download would otherwise come back with every new label.
    if (end.type === "failed" && end.message.endsWith(DECLINED)) return this.setScope("off");
    if (end.type !== "failed" || own.rows.size === 0) return;
    this.failure =
      end.code === "no-room-for-query"
        ? `The model's prompt lists every label, and ${labels.length} of them leave no room for a row's text.`
        : end.message;
  }
}

export function namesIn({ labels }: Sheet): string[] {
  return labels.entries.map(({ name }) => name);
}
