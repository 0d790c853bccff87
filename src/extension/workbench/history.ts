import type * as vscode from "vscode";
import type { Edit } from "../../core/workbench/edits";
import type { Sheet } from "../../core/workbench/sheet";

/** Lets the editor finish with a save before it is told that there is more to save. */
const SETTLE_MS = 100;

/** A state of the log, as its last edit and the state before that. */
interface Step {
  readonly edit: Edit;
  readonly parent: Step | undefined;
}

function logOf(last: Step | undefined): Edit[] {
  const log: Edit[] = [];
  for (let step = last; step; step = step.parent) log.push(step.edit);
  return log.reverse();
}

export function commonLength(log: readonly Edit[], other: readonly Edit[]): number {
  const differs = log.findIndex((edit, index) => edit !== other[index]);
  return differs < 0 ? log.length : differs;
}

/** Undoes and makes what it takes for the sheet to have this log. The result has all that was touched. */
export function moveTo(sheet: Sheet, log: readonly Edit[]): Edit {
  const kept = commonLength(sheet.edits.log, log);
  const [undone, made] = [sheet.edits.log.slice(kept), log.slice(kept)];
  undone.forEach(() => sheet.undo());
  for (const edit of made) sheet.apply(edit);
  return { title: "", changes: [...undone, ...made].flatMap(({ changes }) => changes) };
}

export interface HistoryHost {
  /** With no edit, it says only that there is something to save. */
  tell(edit?: Omit<vscode.CustomDocumentEditEvent, "document">): void;
  isDirty(): boolean;
}

/**
 * The document's side of the editor's undo stack. Each step names the state that it leads to, because the editor's
 * stack and the log can be out of step: it moves at once, while an edit may wait for a save.
 */
export class History {
  private readonly steps = new WeakMap<Edit, Step>();
  /** The editor calls a document clean whenever these two are equal, even after an undo and another edit. */
  private depth = 0;
  private savedDepth = 0;

  constructor(private readonly host: HistoryHost) {}

  /** For the last edit of `log`, or for those from `first` on. */
  announce(log: readonly Edit[], go: (log: readonly Edit[]) => Promise<void>, first = log.length - 1): void {
    let known = log.length;
    while (known > 0 && !this.steps.has(log[known - 1] as Edit)) known--;
    let parent = this.steps.get(log[known - 1] as Edit);
    log.slice(known).forEach((edit, offset) => {
      const step = (parent = { edit, parent });
      this.steps.set(edit, step);
      if (known + offset < first) return;
      const move = (by: number, to: Step | undefined) => (): Promise<void> => {
        this.depth += by;
        return go(logOf(to)).finally(() => this.keepDirty());
      };
      this.depth++;
      this.host.tell({ label: edit.title, undo: move(-1, step.parent), redo: move(1, step) });
    });
    this.keepDirty();
  }

  saved(): void {
    this.savedDepth = this.depth;
    this.keepDirty();
  }

  reverted(): void {
    this.depth = this.savedDepth;
  }

  private keepDirty(): void {
    if (this.depth === this.savedDepth)
      setTimeout(() => this.depth === this.savedDepth && this.host.isDirty() && this.host.tell(), SETTLE_MS);
  }
}
