import { unwatchFile, watchFile } from "node:fs";
import { basename, join } from "node:path";
import * as vscode from "vscode";
import { Failure, messageOf } from "../../core/problems";
import { quote } from "../../core/text/phrases";
import type { Edit, Edits } from "../../core/workbench/edits";
import { textsOf } from "../../core/workbench/operations";
import { canHold } from "../../core/workbench/source";
import { MISSING, versionOf } from "../../platform/paths";
import { settingsFor } from "../../platform/settings";
import { readBackup, removeBackup, writeBackup } from "../../platform/workbench/backup";
import { TableFile } from "../../platform/workbench/table-file";
import { forNotification } from "../commands";
import { commonLength, History, moveTo, type HistoryHost } from "./history";
import { Opened } from "./opened";
import { carrySettings, saveWithTable } from "./saved-settings";

const WATCH_INTERVAL_MS = 700;

/** A table in the workbench: its edits, and all that the editor can ask of them. What changes them takes its turn. */
export class TableDocument implements vscode.CustomDocument {
  opened?: Opened;
  /** Why it is not open. */
  error?: string;
  /** What another program has done to the file, where the user has not yet said what to do about it. */
  onDisk?: "changed" | "deleted";
  private readonly changes = new vscode.EventEmitter<Edit | undefined>();
  /** With the edit that was made, undone or made again, if one was. */
  readonly onChanged = this.changes.event;
  private readonly edited = new vscode.EventEmitter<Parameters<HistoryHost["tell"]>[0]>();
  readonly onEdited = this.edited.event;
  private readonly history = new History({
    tell: (edit) => this.edited.fire(edit),
    isDirty: () => this.isDirty && !this.isDisposed,
  });
  private latestBackup?: string;
  private turn: Promise<unknown> = Promise.resolve();
  private firstLoad?: Promise<void>;
  private diskVersion = "";
  /** The log as it was at the last save. Undefined where the file on disk is no state of this log. */
  private savedLog?: readonly Edit[] = [];
  private savedLabels: Edits["declared"];
  private restored?: { backup: string; saved: number };
  private isDisposed = false;
  private readonly onFileChanged = (): void => void this.inTurn(() => this.noticeDisk());

  constructor(
    readonly uri: vscode.Uri,
    private readonly storage: string,
  ) {
    watchFile(this.path, { interval: WATCH_INTERVAL_MS, persistent: false }, this.onFileChanged);
  }

  get path(): string {
    return this.uri.fsPath;
  }

  get isDirty(): boolean {
    const log = this.opened?.sheet.edits.log ?? [];
    return log.length !== this.savedLog?.length || log.at(-1) !== this.savedLog.at(-1);
  }

  /** Never at the cost of an edit. */
  load(): Promise<void> {
    const loading = this.inTurn(async () => {
      if (this.isDirty) throw new Failure("Save or revert your edits first, and then open the table again.");
      await this.read();
    });
    this.firstLoad ??= loading.catch(() => {});
    return loading;
  }

  async restore(backup: string): Promise<void> {
    const { file, sheet, saved, diskVersion } = await readBackup(backup, this.path, join(this.storage, "copies"));
    // Broken settings must not keep anyone from their work.
    const settings = await settingsFor(this.path).catch(() => ({}));
    this.opened = new Opened(file, sheet, settings, () => this.changes.fire(undefined));
    [this.diskVersion, this.savedLog, this.restored] = [diskVersion, undefined, { backup, saved }];
    await this.noticeDisk();
  }

  /** Hands the editor the edits of a backup, so that they can be undone. */
  announceRestored(): void {
    if (this.opened && this.restored) this.announce(this.opened, this.restored.saved);
  }

  /** `editOf` sees the table as all earlier requests have left it. */
  make(editOf: (opened: Opened) => Edit | undefined | Promise<Edit | undefined>): Promise<void> {
    return this.inTurn(async () => {
      const opened = this.editable();
      const wanted = await editOf(opened);
      const edit = wanted && (await this.withEncodingFor(opened, wanted));
      if (!edit) return;
      opened.sheet.apply(edit);
      this.announce(opened);
      this.changes.fire(edit);
    });
  }

  save(): Promise<void> {
    return this.inTurn(async () => {
      const opened = await this.whole();
      const { file, sheet } = opened;
      await this.noticeDisk(false);
      // Not a dialog: after an automatic save, it would take the next labelling key for its answer.
      if (this.onDisk === "changed")
        throw new Failure("The file has changed on disk. Choose in the workbench which version to keep.");
      file.checkCanSave(this.path);
      // First, because a label's number means nothing without its name.
      await saveWithTable(this.uri, opened, sheet.edits.declared !== this.savedLabels);
      this.savedLabels = sheet.edits.declared;
      await file.save(sheet, this.path);
      [this.diskVersion, this.savedLog, this.onDisk] = [await versionOf(this.path), [...sheet.edits.log], undefined];
      await this.dropRestored();
      this.history.saved();
      this.changes.fire(undefined);
    });
  }

  saveAs(destination: vscode.Uri): Promise<void> {
    if (destination.fsPath === this.path) return this.save();
    return this.inTurn(async () => {
      const opened = await this.whole();
      await opened.file.save(opened.sheet, destination.fsPath);
      await carrySettings(opened, destination);
      // The editor now closes the document, and forgets its backup.
      await Promise.all([this.dropRestored(), this.latestBackup && removeBackup(this.latestBackup)]);
    });
  }

  /** Where the file is still the one that was saved, the earlier history stays valid. */
  revert(): Promise<void> {
    return this.inTurn(async () => {
      const { opened, savedLog } = this;
      this.history.reverted();
      await this.dropRestored();
      if (!opened || !savedLog || (await versionOf(this.path)) !== this.diskVersion) return this.read();
      this.changes.fire(moveTo(opened.sheet, savedLog));
    });
  }

  /** The next save then replaces the other program's version without asking. */
  keepMine(): Promise<void> {
    return this.inTurn(async () => {
      [this.diskVersion, this.savedLog, this.onDisk] = [await versionOf(this.path), undefined, undefined];
      this.changes.fire(undefined);
    });
  }

  async backup(cancellation?: vscode.CancellationToken): Promise<vscode.CustomDocumentBackup> {
    if (!this.opened) throw new Failure("The table is not open.");
    const { file, sheet } = this.opened;
    const saved = this.savedLog ? commonLength(sheet.edits.log, this.savedLog) : (this.restored?.saved ?? 0);
    const id = await writeBackup(join(this.storage, "backups"), file, sheet, { saved, diskVersion: this.diskVersion });
    // The editor would delete the last backup, and not record this one.
    if (cancellation?.isCancellationRequested) throw await removeBackup(id).then(() => new vscode.CancellationError());
    this.latestBackup = id;
    return { id, delete: () => void Promise.allSettled([removeBackup(id), this.dropRestored()]) };
  }

  dispose(): void {
    this.isDisposed = true;
    unwatchFile(this.path, this.onFileChanged);
    void this.inTurn(async () => this.opened?.close()).catch(() => {});
  }

  private inTurn<T>(work: () => Promise<T> | T): Promise<T> {
    const result = this.turn.then(work);
    this.turn = result.catch(() => {});
    return result;
  }

  private async read(): Promise<void> {
    const earlier = this.opened;
    [this.diskVersion, this.savedLog, this.savedLabels, this.onDisk] = [
      await versionOf(this.path),
      [],
      undefined,
      undefined,
    ];
    try {
      const settings = await settingsFor(this.path);
      const file = await TableFile.open(this.path, this.diskVersion, settings, join(this.storage, "copies"));
      [this.opened, this.error] = [await Opened.of(file, settings, () => this.changes.fire(undefined)), undefined];
    } catch (error) {
      [this.opened, this.error] = [undefined, messageOf(error)];
    }
    this.changes.fire(undefined);
    await earlier?.close().catch(() => {});
  }

  private async noticeDisk(mayRead = true): Promise<void> {
    const version = await versionOf(this.path);
    const onDisk = version === this.diskVersion ? undefined : version === MISSING ? "deleted" : "changed";
    if (this.isDisposed) return;
    if (onDisk === "changed" && mayRead && !this.isDirty) return this.read();
    this.onDisk = onDisk;
    this.changes.fire(undefined);
  }

  private editable(): Opened {
    const failure = this.opened ? this.opened.failure : (this.error ?? "It is still being opened.");
    if (failure !== undefined || !this.opened)
      throw new Failure(`${basename(this.path)} cannot be changed. ${failure}`);
    return this.opened;
  }

  /** Once all of it is read. */
  async whole(): Promise<Opened> {
    if (!this.opened) await this.firstLoad;
    await this.opened?.indexed;
    return this.editable();
  }

  /** The editor keeps its history when the file is read again; those steps then do nothing. */
  private announce(opened: Opened, first?: number): void {
    const go = (log: readonly Edit[]): Promise<void> =>
      this.inTurn(() => (this.opened === opened ? this.changes.fire(moveTo(opened.sheet, log)) : undefined));
    this.history.announce(opened.sheet.edits.log, go, first);
  }

  /** JSON can escape any character. Undefined where the user would rather not make the edit. */
  private async withEncodingFor({ file, sheet }: Opened, edit: Edit): Promise<Edit | undefined> {
    if (file.reading.layout.format !== "delimited" || sheet.edits.convertsToUtf8) return edit;
    const stranger = [...(textsOf(edit).find((text) => !canHold(file.source, text)) ?? "")].find(
      (own) => !canHold(file.source, own),
    );
    if (stranger === undefined) return edit;
    const question = forNotification(
      `${basename(this.path)} is in ${file.reading.encoding}, which has no ${quote(stranger)}.`,
    );
    const detail = "To keep this edit, the whole file must be converted when you save it.";
    const answer = await vscode.window.showWarningMessage(question, { modal: true, detail }, "Convert to UTF-8");
    return answer === undefined ? undefined : { ...edit, changes: [{ type: "to-utf-8" }, ...edit.changes] };
  }

  /** The editor does not remove a backup from before its restart. */
  private async dropRestored(): Promise<void> {
    if (this.restored) await removeBackup(this.restored.backup).catch(() => {});
  }
}
