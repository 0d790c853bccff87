// Between the extension host and its webviews. A webview shows the latest state and asks; it holds no truth.

import type { FilledRow } from "../core/classify/masks";
import type { Confusion, Evaluation } from "../core/classify/metrics";
import type { ClassifiedRow } from "../core/classify/prediction";
import type { Statistics } from "../core/gector/stats";
import type { Span } from "../core/text/span";
import type { DeviceInUse, JobEnd, ServerInUse, Setup } from "./inference";
import type { CommandId, Preview, ReportStatus } from "./server";

/** Sent by a page each time it loads, which it does again whenever its tab is shown. */
export interface Ready {
  readonly type: "ready";
}

export interface PreviewState {
  readonly file: string;
  /** Missing once the file is closed. */
  readonly preview?: Preview;
  /** The cursor's column, where the record is a line. */
  readonly cursor?: number;
  readonly filling?: Filling;
  readonly canChangeTokenizer?: boolean;
}

/** While a new result is worked out, `result` is the last one. */
export interface Filling {
  readonly status: JobStatus;
  readonly model?: string;
  readonly device?: DeviceInUse | ServerInUse;
  readonly result?: FilledRow;
}

export type PreviewRequest =
  | { readonly type: "command"; readonly command: CommandId }
  | { readonly type: "reveal"; readonly source: Span }
  | { readonly type: "open-row" | "stop-filling" };

export interface ReportState {
  readonly file: string;
  readonly status?: ReportStatus;
}

export type ReportRequest =
  | { readonly type: "show-row"; readonly row: number }
  | { readonly type: "set-length"; readonly setting: readonly string[]; readonly length: number };

export interface StatisticsState {
  readonly file: string;
  /** Missing until the first count is in. */
  readonly result?: Statistics | { readonly error: string };
  readonly excluded: readonly string[];
}

export type StatisticsRequest =
  { readonly type: "toggle"; readonly tag: string } | { readonly type: "build-vocabulary" | "settings" };

export const PAGE_ROWS = 50;

export type JobStatus =
  | { readonly type: "preparing" | "loading" | "running" | "cancelling" }
  | { readonly type: "downloading"; readonly name: string; readonly received: number; readonly bytes: number }
  | { readonly type: "learning"; readonly done: number; readonly total: number }
  | JobEnd;

/** Every row, the figures, or the rows of one cell of the confusion matrix. */
export type ClassifyView = { readonly type: "rows" | "figures" } | ({ readonly type: "cell" } & Confusion);

export interface ClassifyState {
  readonly title: string;
  /** Whether the queries are typed rather than read from a table. */
  readonly takesQueries: boolean;
  readonly status: JobStatus;
  readonly setup?: Setup;
  readonly device?: DeviceInUse | ServerInUse;
  readonly notes: readonly string[];
  readonly counts: { total: number; done: number; failed: number; labelled: number; agreeing: number };
  /** From 0. */
  readonly page: number;
  readonly pages: number;
  readonly view: ClassifyView;
  readonly rows: readonly ClassifiedRow[];
  readonly evaluation?: Evaluation;
}

export type ClassifySetting = "labels" | "model" | "examples" | "threshold" | "device" | "text-column" | "length";

export type ClassifyRequest =
  | { readonly type: "cancel" | "run" | "save" | "save-copy" }
  | { readonly type: "page"; readonly page: number }
  | { readonly type: "view"; readonly view: ClassifyView }
  | { readonly type: "open-row"; readonly row: number }
  | { readonly type: "query"; readonly text: string }
  | { readonly type: "change"; readonly setting: ClassifySetting };
