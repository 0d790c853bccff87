import { basename } from "node:path";
import * as vscode from "vscode";
import { MAX_LABELS } from "../../core/classify/labels";
import { Failure } from "../../core/problems";
import type { Edit } from "../../core/workbench/edits";
import { rowText } from "../../core/workbench/lesson";
import { addRow, checkRowCount, deleteRows, editCell } from "../../core/workbench/operations";
import { EVERY_ROW, rankingOf } from "../../core/workbench/view";
import {
  ROWS_ON_PAGE,
  type Rows,
  type ShownRow,
  type ShownTable,
  type Asked,
  type WorkbenchState,
} from "../../protocol/workbench";
import type { AuditProblems } from "../audit/problems";
import { InferenceProcess } from "../inference-process";
import type { TokensPanel } from "../tokens-panel";
import { Page } from "../webview";
import type { TableDocument } from "./document";
import { showInText, showTokens } from "./elsewhere";
import { Explorer } from "./explorer";
import {
  acceptEdit,
  acceptSure,
  addLabel,
  askForDescription,
  labelEdit,
  mergeLabels,
  removeLabel,
  renameLabel,
} from "./labelling";
import { Navigator } from "./navigator";
import type { Opened } from "./opened";
import { Review } from "./review";
import { changeSetting, chooseModel, describeSettings } from "./settings";
import { noticesOf, shownColumns, shownRow } from "./shown";
import { Suggester } from "./suggester";

/** A table's page in the workbench: it shows the document, and turns what the user asks for into its edits. */
export class TableEditor {
  private readonly page: Page<WorkbenchState, Asked>;
  readonly review: Review;
  readonly navigator: Navigator;
  private readonly suggester: Suggester;
  private readonly explorer: Explorer;
  private handled = 0;
  private showing: "idle" | "busy" | "stale" | "closed" = "idle";
  /** The page moves its own cursor for the edits that it asks for. */
  private ownEdits = 0;

  constructor(
    context: vscode.ExtensionContext,
    private readonly log: vscode.LogOutputChannel,
    private readonly tokens: TokensPanel,
    problems: AuditProblems,
    private readonly document: TableDocument,
    panel: vscode.WebviewPanel,
  ) {
    const [inference, changed] = [new InferenceProcess(context, log), (): void => this.show()];
    this.suggester = new Suggester(context, inference, document, changed);
    this.explorer = new Explorer(inference, document.path, changed);
    this.navigator = new Navigator(document, this.explorer, {
      changed,
      best: (id) => this.suggester.best(id),
      showRows: () => this.review.handle({ type: "close" }),
    });
    this.review = new Review(inference, document, {
      changed,
      make: (editOf) => this.make(editOf),
      show: (what) =>
        typeof what === "number"
          ? this.navigator.showId(what)
          : this.navigator.ask({ search: "", filter: { label: what } }, true),
      audited: (against) => problems.watch(document.uri, against),
    });
    this.page = new Page(context, { name: "workbench", panel }, async (request) => {
      try {
        await this.handle(request);
      } finally {
        if (request.type === "label") this.handled = request.serial;
        this.show();
      }
    });
    const listeners = vscode.Disposable.from(
      document.onChanged((edit) => this.follow(edit)),
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.show()),
    );
    panel.onDidDispose(() => {
      this.showing = "closed";
      for (const own of [listeners, this.suggester]) own.dispose();
      for (const own of [this.navigator.listing, this.explorer, this.review]) own.stop();
      inference.stopWhenDone();
    });
    this.show();
  }

  private handle(request: Asked): unknown {
    const { document, suggester } = this;
    const make: TableDocument["make"] = (editOf) =>
      this.make((opened) => {
        if (opened.serial !== request.reading)
          throw new Failure("The file was read again, so its rows may have moved. Your last edit was not made.");
        return editOf(opened);
      });
    switch (request.type) {
      case "page":
        return (this.navigator.pageNumber = request.page);
      case "query":
        if (JSON.stringify(request.query) === JSON.stringify(this.navigator.listing.query)) this.explorer.next("anew");
        return this.navigator.ask(request.query, true);
      case "like":
        return document
          .whole()
          .then(async ({ sheet }) => this.navigator.explore({ like: await rowText(sheet, request.row) }));
      case "more-useful":
        return this.navigator.offerMore();
      case "review":
        return this.review.handle(request.request);
      case "go-to-row":
        return this.navigator.goToRow();
      case "label":
        return make((opened) => labelEdit(opened, this.idsOf(request.rows, opened), request)).then(() =>
          this.navigator.goOn(),
        );
      case "accept":
        return make((opened) => acceptEdit(opened, this.idsOf(request.rows, opened), suggester)).then(() =>
          this.navigator.goOn(),
        );
      case "delete":
        return make((opened) => deleteRows(this.idsOf(request.rows, opened)));
      case "edit":
        return make(async ({ sheet }) => {
          const { content } = await sheet.row(request.row);
          return "cells" in content && sheet.has(request.row)
            ? editCell(sheet, request.row, request.column, content.cells.get(request.column), request.text)
            : undefined;
        });
      case "add-row":
        return this.addRow();
      case "accept-sure":
        return acceptSure(document, suggester);
      case "add-label":
        return addLabel(document);
      case "rename-label":
        return renameLabel(document, request.label);
      case "merge-label":
        return mergeLabels(document, [request.label]);
      case "merge-variants":
        return mergeLabels(document, request.labels, request.labels);
      case "describe-label":
        return askForDescription(document, request.label);
      case "remove-label":
        return removeLabel(document, request.label);
      case "change":
        return changeSetting(document, request.setting);
      case "choose-model":
        return chooseModel(document, suggester);
      case "suggest":
        return suggester.setScope(request.scope);
      case "trust":
        return vscode.commands.executeCommand("workbench.trust.manage");
      case "keep-mine":
        return document.keepMine();
      case "reload":
        // The editor's own command clears its mark of unsaved edits too.
        this.page.panel.reveal();
        return document.isDirty ? vscode.commands.executeCommand("workbench.action.files.revert") : document.load();
      case "open-as-text":
        return showInText(document);
      case "show-in-text":
        return showInText(document, request.row);
      case "show-tokens":
        return showTokens(document, request.row, suggester.lastSetup, this.tokens);
    }
  }

  private async make(editOf: Parameters<TableDocument["make"]>[0]): Promise<void> {
    this.ownEdits++;
    await this.document.make(editOf).finally(() => this.ownEdits--);
  }

  private idsOf(rows: Rows, opened: Opened): readonly number[] {
    if (!("except" in rows)) return rows.filter((id) => opened.sheet.has(id));
    if (!opened.isIndexed || this.navigator.listing.isBusy)
      throw new Failure("Not all rows are known yet. Try again in a moment.");
    const view = this.navigator.listing.viewOf(opened);
    checkRowCount(view.length);
    const spared = new Set(rows.except);
    return Array.from({ length: view.length }, (_, position) => view.idAt(position)).filter((id) => !spared.has(id));
  }

  private follow(edit: Edit | undefined): void {
    if (edit) {
      this.suggester.forget(edit);
      if (edit.changes.some(({ type }) => type === "delete-rows" || type === "add-row"))
        this.navigator.listing.rowsChanged();
      const rows = edit.changes.flatMap((change) =>
        change.type === "cells"
          ? (change.cells[0]?.[0] ?? [])
          : change.type === "delete-rows"
            ? change.rows.slice(0, 1)
            : [],
      );
      if (this.ownEdits === 0 && rows[0] !== undefined) {
        this.navigator.jumpTo(rows[0]);
        this.review.follow(rows[0]);
      }
    }
    this.show();
  }

  private async addRow(): Promise<void> {
    await this.make(({ indexed }) => indexed.then(addRow));
    await this.navigator.ask(EVERY_ROW, false);
    this.navigator.jumpTo(this.document.opened?.sheet.addedIds().at(-1) ?? 0, true);
  }

  /** Changes that come while a state is being put together are shown by one more. */
  private show(): void {
    if (this.showing !== "idle") return void (this.showing === "busy" && (this.showing = "stale"));
    this.showing = "busy";
    void this.state()
      .then((state) => this.page.show(state))
      // The copy that was being read is closed when the file is read again, and another state then follows.
      .catch((error: unknown) => this.log.debug(String(error)))
      .finally(() => {
        const { showing } = this;
        if (showing !== "closed") this.showing = "idle";
        if (showing === "stale") this.show();
      });
  }

  private async state(): Promise<WorkbenchState> {
    const { document, navigator, handled } = this;
    const { opened } = document;
    navigator.catchUp();
    const [{ query, isBusy }, { jump }] = [navigator.listing, navigator];
    const table =
      opened && (opened.isIndexed || opened.sheet.base.blocks.length > 0) ? await this.table(opened) : undefined;
    return {
      file: basename(document.path),
      table,
      notices: noticesOf(document),
      query,
      busy: isBusy ? (this.explorer.doing ?? "Searching…") : undefined,
      review: this.review.shown,
      handled,
      jump,
    };
  }

  private async table(opened: Opened): Promise<ShownTable> {
    const { sheet } = opened;
    const view = this.navigator.listing.viewOf(opened);
    const total = view.length;
    const pageStart =
      Math.min(this.navigator.pageNumber, Math.max(0, Math.ceil(total / ROWS_ON_PAGE) - 1)) * ROWS_ON_PAGE;
    const first = Math.max(0, pageStart - ROWS_ON_PAGE);
    const ids = Array.from({ length: Math.min(total, pageStart + 2 * ROWS_ON_PAGE) - first }, (_, index) =>
      view.idAt(first + index),
    );
    this.suggester.see(ids.slice(pageStart - first));
    const columns = shownColumns(sheet);
    const rows: ShownRow[] = [];
    for (const id of ids) rows.push(shownRow(sheet, columns, await sheet.row(id), this.suggester.of(id)));
    const [{ base, labels }, { query, isBusy }] = [sheet, this.navigator.listing];
    return {
      ...{ settings: describeSettings(opened), columns, labelColumn: sheet.labelColumn, total, first, rows },
      reading: opened.serial,
      counts: { rows: sheet.rowCount, labelled: labels.labelledRows, malformed: base.counts.malformed },
      indexed: opened.isIndexed ? undefined : (base.blocks.at(-1)?.end ?? 0) / base.source.length,
      labels: labels.entries.slice(0, MAX_LABELS),
      suggesting: this.suggester.status,
      groups:
        query.filter === "groups" && !query.sort && !query.search && !isBusy ? this.explorer.groupsOf(ids, sheet) : [],
      rankingNotes: rankingOf(query) ? this.explorer.notes : [],
    };
  }
}
