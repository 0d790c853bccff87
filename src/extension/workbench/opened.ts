import { messageOf } from "../../core/problems";
import type { FileSettings } from "../../core/settings";
import { Sheet } from "../../core/workbench/sheet";
import type { TableFile } from "../../platform/workbench/table-file";

const PROGRESS_MS = 250;
/** The name under which a column of sources is used without being set. */
export const SOURCE_COLUMN = "label_source";

let readings = 0;

/** One reading of a file, from when it is opened until it is read again. */
export class Opened {
  /** Never fails: see `failure`. */
  readonly indexed: Promise<void>;
  /** Row ids mean nothing in another reading. */
  readonly serial = ++readings;
  isIndexed = false;
  /** Why it cannot be edited or saved. */
  failure?: string;
  private isClosed = false;

  constructor(
    readonly file: TableFile,
    public sheet: Sheet,
    public settings: FileSettings,
    changed: () => void,
  ) {
    let shownAt = 0;
    const fail = (error: unknown): void => void (this.failure ??= messageOf(error));
    const afterBlock = (): void => {
      if (this.isClosed) throw new Error("It was closed.");
      if (Date.now() - shownAt < PROGRESS_MS) return;
      shownAt = Date.now();
      changed();
    };
    this.indexed = Promise.all([sheet.base.index(afterBlock).catch(fail), file.snapshot.release().catch(fail)]).then(
      () => {
        this.isIndexed = true;
        if (!this.isClosed) changed();
      },
    );
  }

  /** It owns `file` from here on. */
  static async of(file: TableFile, settings: FileSettings, changed: () => void): Promise<Opened> {
    try {
      return new Opened(file, await file.sheet(settings), settings, changed);
    } catch (error) {
      await file.snapshot.remove();
      throw error;
    }
  }

  get sourceColumn(): string | undefined {
    const { source_column: column = this.sheet.columns.includes(SOURCE_COLUMN) && SOURCE_COLUMN } = this.settings;
    return column && column !== this.sheet.labelColumn && column !== this.sheet.settings.textColumn
      ? column
      : undefined;
  }

  /** For the settings that leave the rows, the labels and the edits as they are. */
  adjust(change: Pick<FileSettings, "text_column" | "source_column" | "engine" | "model" | "encoder">): void {
    const { base, edits, settings } = this.sheet;
    this.settings = { ...this.settings, ...change };
    if (change.text_column !== undefined)
      this.sheet = new Sheet(base, edits, { ...settings, textColumn: change.text_column });
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await this.indexed;
    await this.file.snapshot.remove();
  }
}
