import { EVERY_ROW, type Query, type Ranking } from "../../core/workbench/view";
import { ROWS_ON_PAGE, type WorkbenchState } from "../../protocol/workbench";
import { attempt } from "../commands";
import { askForNumber } from "../pick";
import type { TableDocument } from "./document";
import type { Explorer } from "./explorer";
import { Listing, type Model } from "./listing";

interface NavigatorHost extends Pick<Model, "best"> {
  changed(): void;
  /** In place of whatever else the page shows. */
  showRows(): void;
}

/** Which rows the page lists, which of them are in sight, and where its cursor is sent. */
export class Navigator {
  readonly listing = new Listing();
  pageNumber = 0;
  jump?: WorkbenchState["jump"];
  private wantedRow?: number;

  constructor(
    private readonly document: TableDocument,
    private readonly explorer: Explorer,
    private readonly host: NavigatorHost,
  ) {}

  /** Goes on with what had to wait for the table to be read. */
  catchUp(): void {
    const { wantedRow, listing, document } = this;
    if (wantedRow !== undefined && document.opened?.isIndexed) void attempt(() => this.showRow(wantedRow));
    else if (document.opened && listing.isStale(document.opened)) void attempt(() => this.ask(listing.query, false));
  }

  jumpTo(id: number, edits = false): boolean {
    const { opened } = this.document;
    const position = opened ? this.listing.viewOf(opened).positionOf(id) : -1;
    if (position >= 0) this.moveCursor(position, edits);
    return position >= 0;
  }

  private moveCursor(position: number, edits = false): void {
    this.jump = { serial: (this.jump?.serial ?? 0) + 1, position, edits };
    this.pageNumber = Math.floor(position / ROWS_ON_PAGE);
  }

  async ask(query: Query, startsOver: boolean): Promise<void> {
    const { opened } = this.document;
    if (!opened) return;
    if (JSON.stringify(query.filter) !== JSON.stringify(this.listing.query.filter)) this.explorer.next("anew");
    this.explorer.stop();
    const running = this.listing.run(query, opened, {
      best: this.host.best,
      rank: (ranking, sheet) => this.explorer.rank(ranking, sheet),
    });
    this.host.changed();
    // The move goes out with the rows. Sent with a later state, it would pull the cursor back after the first label.
    await running.then((isDone) => isDone && startsOver && this.moveCursor(0)).finally(() => this.host.changed());
  }

  async explore(ranking: Ranking): Promise<void> {
    await this.document.whole();
    this.host.showRows();
    this.explorer.next("anew");
    await this.ask({ search: "", filter: ranking }, true);
  }

  /** The next useful rows are chosen when the last is labelled, unless the user has merely jumped to it. */
  goOn(): void {
    const { opened } = this.document;
    const { query, isBusy } = this.listing;
    if (!opened || isBusy || query.filter !== "useful" || query.search || query.sort) return;
    const view = this.listing.viewOf(opened);
    const areLabelled = Array.from(
      { length: Math.min(ROWS_ON_PAGE, view.length) },
      (_, back) => opened.sheet.labelsAt(view.idAt(view.length - 1 - back))?.length !== 0,
    );
    if (areLabelled[0] && 2 * areLabelled.filter(Boolean).length > areLabelled.length)
      void attempt(() => this.offerMore());
  }

  async offerMore(): Promise<void> {
    const { opened } = this.document;
    if (!opened || this.listing.isBusy) return;
    const earlier = this.listing.viewOf(opened).length;
    this.explorer.next("more");
    await this.ask(this.listing.query, false);
    if (this.listing.query.filter === "useful" && this.listing.viewOf(opened).length > earlier)
      this.moveCursor(earlier);
    this.host.changed();
  }

  async goToRow(): Promise<void> {
    const sheet = this.document.opened?.sheet;
    const number = sheet && (await askForNumber("The row to go to", 1, sheet.rowCount));
    if (number !== undefined) await this.showRow(number);
  }

  /** Once the table has been read. */
  async showRow(number: number): Promise<void> {
    const { opened } = this.document;
    this.wantedRow = opened?.isIndexed ? undefined : number;
    if (!opened?.isIndexed || number > opened.sheet.rowCount) return;
    this.host.showRows();
    await this.showId(opened.sheet.idOf(number));
  }

  async showId(id: number): Promise<void> {
    if (!this.jumpTo(id)) await this.ask(EVERY_ROW, false).then(() => this.jumpTo(id));
    this.host.changed();
  }
}
