import * as vscode from "vscode";
import type { ClassifiedRow, RankedLabel } from "../../core/classify/prediction";
import { Failure, messageOf } from "../../core/problems";
import { count, number, percent, quote } from "../../core/text/phrases";
import type { Edit } from "../../core/workbench/edits";
import { LessonRows, rowText } from "../../core/workbench/lesson";
import type { Sheet } from "../../core/workbench/sheet";
import type { ClassifyJob, EngineChoice, JobEvent, Setup } from "../../protocol/inference";
import type { Suggesting } from "../../protocol/workbench";
import { usualChoices, withServer } from "../classify/classifier";
import { describeEvent, type DownloadProgress, type InferenceProcess } from "../inference-process";
import { Accuracy } from "./accuracy";
import type { TableDocument } from "./document";
import type { Opened } from "./opened";
import { descriptionsIn, namesIn } from "./sheet-job";

const ROWS_IN_JOB = 500;
const LABELS_SUGGESTED = 5;
/** Each is held in memory. */
const MOST_ROWS = 250_000;
/** With more suggestions than this, a new label renews only those in sight. */
const MOST_RENEWED = 20_000;
const IS_ON = "labelwright.workbench.suggests";

export type Suggestion =
  | { readonly top: readonly RankedLabel[] }
  /** `below` is the best label, where the threshold turned it away. */
  | { readonly error: string; readonly below?: RankedLabel };

interface Task {
  readonly rows: readonly number[];
  /** Whether more of the table is learnt first. */
  readonly grows?: boolean;
  /** Whether it gives way to the rows in sight. */
  readonly canWait?: boolean;
}

/** Has the model rank the labels for the rows in sight, and then, if asked, for all. It never edits the table. */
export class Suggester {
  private scope: "off" | "page" | "all";
  private readonly known = new Map<number, Suggestion & { readonly version: number }>();
  /** Counts the changes to what there is to learn. */
  private version = 0;
  /** What the suggestions in `known` were made with. */
  private basis?: { opened: Opened; key: string };
  private lesson?: { readonly sheet: Sheet; readonly own: LessonRows };
  /** Chosen for as long as this page is open, in place of the editor's setting. */
  private engine?: EngineChoice;
  /** What the last job ran with. */
  private setup?: Setup & { learns: boolean; notes: string[]; place?: string };
  private inSight: readonly number[] = [];
  private job?: Pick<Task, "canWait"> & {
    readonly rows: Set<number>;
    readonly controller: AbortController;
    hasStarted: boolean;
  };
  private isWorking = false;
  private worked = Promise.resolve();
  private failure?: string;
  private doing?: string;
  private nextNumber = 1;
  private readonly accuracy: Accuracy;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly inference: InferenceProcess,
    private readonly document: TableDocument,
    private readonly changed: () => void,
  ) {
    this.accuracy = new Accuracy(context.workspaceState, document.path);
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
    const { model, notes = [], place, learns, examples = 0 } = this.setup ?? {};
    const about = [place, learns && `It has learnt from ${count(examples, "labelled row")}.`].filter(Boolean).join(" ");
    const message = this.failure ?? this.doing;
    const estimate = this.setup?.engine === "embed" && state !== "off" ? this.accuracy.shown : undefined;
    return { state, message, model, about, notes, estimate, rows: this.known.size, isForAll: this.scope === "all" };
  }

  get lastSetup(): Setup | undefined {
    return this.setup;
  }

  useEngine(engine: EngineChoice): void {
    [this.engine, this.basis, this.setup] = [engine, undefined, undefined];
    this.job?.controller.abort();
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
    this.work();
  }

  /** Resolves once every row has a current suggestion, or that has been stopped. */
  async suggestForAll(): Promise<void> {
    this.setScope("all");
    await this.worked;
    if (this.failure) throw new Failure(this.failure);
  }

  /** Called before each showing, with the rows in the order in which they are wanted. */
  see(rows: readonly number[]): void {
    const { opened } = this.document;
    const key = JSON.stringify([
      [opened?.settings.model, opened?.settings.engine, opened?.settings.encoder],
      opened?.sheet.settings.textColumn,
      opened && namesIn(opened.sheet),
    ]);
    if (opened?.isIndexed && (opened !== this.basis?.opened || key !== this.basis.key)) {
      [this.basis, this.failure, this.nextNumber] = [{ opened, key }, undefined, 1];
      this.known.clear();
      this.job?.rows.clear();
      this.version++;
    }
    if (opened !== this.basis?.opened) this.known.clear();
    this.inSight = rows;
    const { job } = this;
    const first = rows.find((row) => !this.known.has(row));
    const isNeeded = job?.canWait ? this.stale(rows).length > 0 : first !== undefined && !job?.rows.has(first);
    // A job that is still loading its model is left to do so.
    if (job?.hasStarted && isNeeded) job.controller.abort();
    this.work();
  }

  /** A row's suggestion goes with its text. Any edit may change what there is to learn. */
  forget({ changes }: Edit): void {
    const textColumn = this.document.opened?.sheet.settings.textColumn;
    this.version++;
    for (const change of changes) {
      if (change.type !== "cells" || change.column !== textColumn) continue;
      for (const [row] of change.cells) {
        for (const rows of [this.known, this.job?.rows]) rows?.delete(row);
        this.lesson?.own.forgetText(row);
      }
    }
  }

  dispose(): void {
    this.scope = "off";
    this.job?.controller.abort();
  }

  private work(): void {
    if (!this.isWorking) this.worked = this.doTasks();
  }

  private async doTasks(): Promise<void> {
    for (let task = this.nextTask(); task; task = this.nextTask()) {
      this.isWorking = true;
      await this.classify(task).catch((error: unknown) => (this.failure = messageOf(error)));
    }
    if (!this.isWorking) return;
    [this.isWorking, this.doing, this.job] = [false, undefined, undefined];
    if (this.scope === "off") this.inference.stopWhenDone();
    this.changed();
  }

  /** Those without a suggestion, or with one from before the last label. */
  private stale(rows: readonly number[]): number[] {
    return rows.filter((row) => {
      const version = this.known.get(row)?.version;
      return version === undefined || (this.setup?.engine === "embed" && version < this.version);
    });
  }

  private nextTask(): Task | undefined {
    const { opened } = this.document;
    if (this.scope === "off" || this.failure || !vscode.workspace.isTrusted || !opened || opened !== this.basis?.opened)
      return undefined;
    const seen = this.stale(this.inSight);
    if (seen.length > 0) return { rows: seen };
    if (this.setup?.learns && this.lesson?.own.isComplete === false && this.inSight.length > 0)
      return {
        rows: this.setup.engine === "embed" ? this.inSight : this.inSight.slice(0, 1),
        grows: true,
        canWait: true,
      };
    const sample = this.forEstimate(opened.sheet);
    if (sample.length > 0) return { rows: sample, canWait: true };
    const unseen = this.scope === "all" ? this.nextUnknown(opened.sheet) : [];
    const renewed =
      this.known.size <= MOST_RENEWED ? [...this.known.keys()].filter((row) => opened.sheet.has(row)) : [];
    const rows = unseen.length > 0 ? unseen : this.stale(renewed).slice(0, ROWS_IN_JOB);
    return rows.length > 0 ? { rows, canWait: true } : undefined;
  }

  /** The rows that the estimate of accuracy still waits for. It is made once there are none. */
  private forEstimate(sheet: Sheet): number[] {
    const { setup, lesson, accuracy } = this;
    if (setup?.engine !== "embed" || lesson?.sheet !== sheet) return [];
    const sample = accuracy.rowsFor(this.version, setup.examples, lesson.own);
    const waiting = this.stale(sample);
    if (sample.length > 0 && waiting.length === 0) accuracy.measure(sheet, setup, (row) => this.known.get(row));
    return waiting;
  }

  private nextUnknown(sheet: Sheet): number[] {
    const rows: number[] = [];
    const last = Math.min(sheet.rowCount, MOST_ROWS);
    while (this.nextNumber <= last && this.known.has(sheet.idOf(this.nextNumber))) this.nextNumber++;
    for (let number = this.nextNumber; number <= last && rows.length < ROWS_IN_JOB; number++) {
      const row = sheet.idOf(number);
      if (!this.known.has(row)) rows.push(row);
    }
    if (rows.length === 0) this.scope = "page";
    return rows;
  }

  private async classify({ rows, grows = false, canWait }: Task): Promise<void> {
    const sheet = this.basis?.opened.sheet;
    if (!sheet) return;
    const labels = namesIn(sheet);
    if (labels.length < 2) return void (this.failure = "Add two labels or more, for the model to choose from.");
    const own = { rows: new Set(rows), controller: new AbortController(), hasStarted: false, canWait };
    this.job = own;
    if (this.lesson?.sheet !== sheet) this.lesson = { sheet, own: new LessonRows(sheet) };
    let { version } = this;
    const taken = await this.lesson.own.take(grows);
    const queries: string[] = [];
    for (const row of rows) queries.push(await rowText(sheet, row));
    const usual = usualChoices();
    const job: ClassifyJob = {
      ...usual,
      engine: this.engine ?? usual.engine,
      file: this.document.path,
      queries,
      overrides: { labels },
      examples: taken.examples,
      areExamples: rows.map((row) => taken.rows.has(row)),
      unlabelled: taken.unlabelled,
      descriptions: descriptionsIn(sheet),
      top: LABELS_SUGGESTED,
    };

    const notes: string[] = [];
    const onEvent = (event: JobEvent | DownloadProgress): void => {
      this.doing = describeEvent(event)?.message ?? this.doing;
      if (event.type === "note") notes.push(event.message);
      if (event.type === "loading") {
        this.setup = { learns: event.engine === "embed", notes: [], ...this.setup, ...event };
        if (this.known.size === 0) this.doing = "Loading the model…";
      }
      if (event.type === "learning" && this.setup) {
        [own.hasStarted, this.setup.learns] = [true, true];
        const isPartial = taken.examples.length < taken.available;
        if (grows)
          this.doing = isPartial
            ? `learning from ${number(taken.examples.length)} of ${count(taken.available, "label")}…`
            : "learning…";
      }
      if (event.type === "started") {
        [own.hasStarted, this.doing] = [true, undefined];
        if (this.setup) this.setup.place = `On ${event.device.name}. ${event.device.reason}`;
        taken.keep();
        if (grows) own.canWait = false;
        if (grows && version === this.version) version = ++this.version;
      }
      for (const result of event.type === "rows" ? event.rows : []) {
        const row = rows[result.row - 1] ?? -1;
        if (own.rows.has(row)) this.known.set(row, { ...suggestionOf(result), version });
      }
      this.changed();
    };
    const order = { type: "classify", job: await withServer(job, this.context) } as const;
    const end = await this.inference.run(order, own.controller.signal, onEvent);
    // Only now, or their notice would come and go with each job.
    if (end.type === "finished" && this.setup) this.setup.notes = notes;
    // The question about a download would otherwise come back with every new label.
    if (end.type === "failed" && end.isDeclined) return this.setScope("off");
    if (end.type === "failed" && own.rows.size > 0) this.failure = end.message;
  }
}

function suggestionOf(result: ClassifiedRow): Suggestion {
  if ("error" in result) return { error: result.error };
  const { label, score, top } = result;
  if (label === null)
    return {
      error: `None of these: ${quote(top[0]?.label ?? "")}, at ${percent(score, 1)}, is below the threshold.`,
      below: top[0],
    };
  // Greedy decoding can end at a label that is not the likeliest.
  return { top: [{ label, score }, ...top.filter((other) => other.label !== label)] };
}
