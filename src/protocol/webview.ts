// Between the extension host and its webviews. A webview shows the latest state and asks; it holds no truth.

import type { ClassifiedRow } from "../core/classify/prediction";
import type { Statistics } from "../core/gector/stats";
import type { DeviceInUse, JobEnd } from "./inference";
import type { Preview } from "./server";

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
}

export type PreviewRequest = { readonly type: "previous-row" | "next-row" | "go-to-row" };

export interface StatisticsState {
  readonly file: string;
  /** Missing until the first count is in. */
  readonly result?: Statistics | { readonly error: string };
  readonly excluded: readonly string[];
}

export type StatisticsRequest =
  { readonly type: "toggle"; readonly tag: string } | { readonly type: "build-vocabulary" | "settings" };

export const PAGE_ROWS = 50;

export type ClassifyStatus =
  | { readonly type: "preparing" | "loading" | "running" | "cancelling" }
  | { readonly type: "downloading"; readonly name: string; readonly received: number; readonly bytes: number }
  | JobEnd;

export interface ClassifyState {
  readonly title: string;
  /** Whether the queries are typed rather than read from a table. */
  readonly takesQueries: boolean;
  readonly status: ClassifyStatus;
  readonly model?: string;
  readonly device?: DeviceInUse;
  readonly labels?: readonly string[];
  readonly textColumn?: string;
  readonly notes: readonly string[];
  readonly counts: { total: number; done: number; failed: number; labelled: number; agreeing: number };
  /** From 0. */
  readonly page: number;
  readonly rows: readonly ClassifiedRow[];
}

export type ClassifySetting = "labels" | "model" | "device" | "text-column" | "length";

export type ClassifyRequest =
  | { readonly type: "cancel" | "run" | "save" }
  | { readonly type: "page"; readonly page: number }
  | { readonly type: "query"; readonly text: string }
  | { readonly type: "change"; readonly setting: ClassifySetting };
