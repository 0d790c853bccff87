// Between the extension host and the inference process. The command line runs the same jobs in its own process.

import type { FilledRow } from "../core/classify/masks";
import type { ClassifiedRow } from "../core/classify/prediction";
import type { Decoding } from "../core/classify/scoring";
import type { ProblemCode } from "../core/problems";
import type { Values } from "../core/templates/compile";

export const DEVICE_CHOICES = ["auto", "cpu", "cuda", "webgpu", "dml", "coreml"] as const;
export type DeviceChoice = (typeof DEVICE_CHOICES)[number];
export type Device = Exclude<DeviceChoice, "auto">;

export interface DeviceInUse {
  readonly name: Device;
  readonly reason: string;
}

export interface Job {
  /** The file that the job is about: its folder anchors relative names, and it selects `labelwright.json`. */
  readonly file: string;
  /** The text of `file` where that is a template. Without it, the published intent prompt is used. */
  readonly template?: string;
  /** Front-matter values that win over the template's and over `labelwright.json`. */
  readonly overrides: Values;
  readonly device: DeviceChoice;
  readonly top: number;
}

export interface ClassifyJob extends Job {
  /** Queries to classify in place of a table's rows. */
  readonly queries?: readonly string[];
  readonly decode: Decoding;
}

export interface FillJob extends Job {
  /** By default, every row. */
  readonly row?: number;
}

export type Order =
  { readonly type: "classify"; readonly job: ClassifyJob } | { readonly type: "fill"; readonly job: FillJob };

export type JobEvent =
  | { readonly type: "note"; readonly message: string }
  | {
      readonly type: "loading";
      readonly model: string;
      readonly labels: readonly string[];
      readonly textColumn?: string;
      readonly columns: readonly string[];
    }
  | { readonly type: "started"; readonly device: DeviceInUse; readonly total: number }
  | { readonly type: "rows"; readonly rows: readonly ClassifiedRow[] }
  | { readonly type: "filled"; readonly model: string; readonly row: FilledRow };

export type JobEnd =
  | { readonly type: "finished" }
  | { readonly type: "cancelled" }
  | { readonly type: "failed"; readonly message: string; readonly code?: ProblemCode };

/** The process runs one job at a time. */
export type ToInference =
  Order | { readonly type: "cancel" } | { readonly type: "download-answer"; readonly allowed: boolean };

export type DownloadEvent =
  | { readonly type: "download-question"; readonly name: string; readonly bytes: number }
  | { readonly type: "download-progress"; readonly name: string; readonly received: number; readonly bytes: number };

export type FromInference = JobEvent | JobEnd | DownloadEvent;
