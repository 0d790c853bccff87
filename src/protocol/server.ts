// What the extension and the language server say to each other beyond the Language Server Protocol.

import type { Problem } from "../core/problems";
import type { SequencePreview } from "../core/tokens/preview";

export const LANGUAGES = { tagFile: "gector", template: "lwprompt" } as const;

/** The editor's commands that code lenses name. Each takes the document's URI. */
export const COMMANDS = {
  previousRow: "labelwright.previousRow",
  nextRow: "labelwright.nextRow",
  goToRow: "labelwright.goToRow",
  openPreview: "labelwright.openPreview",
  classifyDataset: "labelwright.classifyDataset",
  reload: "labelwright.reload",
} as const;

export interface RowPosition {
  readonly number: number;
  /** Missing while the rows are still being counted. */
  readonly total?: number;
}

export interface Preview {
  /** "Row 3 of 300", or "Line 7". */
  readonly title: string;
  readonly row?: RowPosition;
  readonly tokenizer?: string;
  readonly sequences: readonly SequencePreview[];
  readonly problems: readonly Pick<Problem, "severity" | "message">[];
}

export interface TokenizerStatus {
  readonly name?: string;
  readonly error?: string;
  /** For tag files, whose settings stand in `labelwright.json`. */
  readonly alignment?: { readonly maxLength: number; readonly startToken: boolean };
}

/** Each request is about one open document, and answers null for any other. */
export interface Requests {
  "labelwright/preview": { params: { uri: string; line: number }; result: Preview };
  "labelwright/tokenizer": { params: { uri: string }; result: TokenizerStatus };
  /** Steps wrap around at either end. */
  "labelwright/moveRow": { params: { uri: string; move: { by: number } | { to: number } }; result: RowPosition };
}

/** To the server: forget what was loaded, and what failed to load. */
export const RELOAD = "labelwright/reload";
/** From the server: the answers about a document may have changed. */
export const CHANGED = "labelwright/changed";

export interface Changed {
  readonly uri: string;
}
