import { basename } from "node:path";
import { describeFinding, FINDING_KINDS, isAboutLabel, isProblem, type FindingKind } from "../../core/audit/finding";
import type { TextRow } from "../../core/dataset";
import { groupBy } from "../../core/group";
import { Failure, messageOf } from "../../core/problems";
import { count, number } from "../../core/text/phrases";
import type { Edit } from "../../core/workbench/edits";
import { deleteRows, labelRows } from "../../core/workbench/operations";
import { Audited, REMEDIES, type Outcome } from "../../core/workbench/review";
import { sheetTexts } from "../../core/workbench/texts";
import { setKept } from "../../platform/kept";
import type { IdentifiedFinding } from "../../protocol/inference";
import type { ReviewRequest, ShownEvidence, ShownFinding, ShownReview, Verdict } from "../../protocol/review";
import { ROWS_ON_PAGE } from "../../protocol/workbench";
import { pickOtherFile } from "../audit/files";
import { requireTrust } from "../commands";
import { describeEvent, type InferenceProcess } from "../inference-process";
import type { TableDocument } from "./document";
import { pickLabel } from "./labelling";
import { jobOn } from "./sheet-job";

/** Each key looks at all of them. */
const MOST_FINDINGS = 10_000;

export interface ReviewHost {
  changed(): void;
  make: TableDocument["make"];
  /** In the grid: one row, or those of a label. */
  show(what: number | string): Promise<void>;
  audited(against: string | undefined): void;
}

/** The queue of an audit's findings, and what the user decides about each. */
export class Review {
  isOpen = false;
  private run = 0;
  private status: Pick<ShownReview, "state" | "message" | "progress"> = { state: "working" };
  private notes: string[] = [];
  private against?: string;
  private audited?: Audited;
  private findings: readonly IdentifiedFinding[] = [];
  private kept = new Set<string>();
  private kind?: FindingKind;
  private page = 0;
  private jump = { serial: 0, position: 0 };
  private controller?: AbortController;

  constructor(
    private readonly inference: InferenceProcess,
    private readonly document: TableDocument,
    private readonly host: ReviewHost,
  ) {}

  handle(request: ReviewRequest): unknown {
    switch (request.type) {
      case "open":
        return this.audited ? (this.isOpen = true) : this.start();
      case "close":
        if (this.status.state === "working") this.controller?.abort();
        return (this.isOpen = false);
      case "again":
        return this.start(this.against);
      case "against":
        return pickOtherFile(this.document.uri).then((other) => (other === undefined ? undefined : this.start(other)));
      case "list":
        this.kind = request.kind;
        return this.moveTo(() => true);
      case "page":
        return (this.page = request.page);
      case "settle":
        return request.run === this.run && this.settle(this.findings[request.index], request.verdict);
    }
  }

  async start(against?: string): Promise<void> {
    requireTrust();
    this.stop();
    const { signal } = (this.controller = new AbortController());
    [this.isOpen, this.against, this.audited, this.findings, this.notes] = [true, against, undefined, [], []];
    [this.status, this.kind] = [{ state: "working", message: "Reading the rows…" }, undefined];
    this.run++;
    this.host.changed();
    try {
      await this.audit(signal);
      this.status = { state: "ready" };
      this.moveTo(() => true);
      this.host.audited(against);
    } catch (error) {
      if (!signal.aborted) this.status = { state: "failed", message: messageOf(error) };
    }
    this.host.changed();
  }

  stop(): void {
    this.controller?.abort();
  }

  /** After an undo, the cursor goes back to what is open again. */
  follow(row: number): void {
    if (this.isOpen) this.moveTo((finding) => this.audited?.idOf(finding.row) === row, false);
  }

  get shown(): ShownReview | undefined {
    if (this.audited && this.audited.sheet !== this.document.opened?.sheet) {
      [this.audited, this.findings] = [undefined, []];
      this.status = { state: "failed", message: "The table was read again, so its rows may have moved." };
    }
    if (!this.isOpen) return undefined;
    const { run, status, notes, kind, jump, listed, audited } = this;
    const byKind = groupBy(this.findings, (finding) => finding.kind);
    const counts = FINDING_KINDS.flatMap((own) => {
      const all = byKind.get(own);
      return all
        ? { kind: own, all: all.length, open: all.filter((one) => this.outcomeOf(one) === "open").length }
        : [];
    });
    const first = Math.max(0, this.page - 1) * ROWS_ON_PAGE;
    const some = listed.slice(first, (this.page + 2) * ROWS_ON_PAGE);
    return {
      ...{ run, ...status, notes, counts, kind, jump, first, total: listed.length },
      against: this.against && basename(this.against),
      findings: audited ? some.map((finding) => this.shownFinding(finding, audited)) : [],
    };
  }

  private get listed(): readonly IdentifiedFinding[] {
    return this.findings.filter(({ kind }) => this.kind === undefined || kind === this.kind);
  }

  private async audit(signal: AbortSignal): Promise<void> {
    const { sheet } = await this.document.whole();
    const audited = new Audited(sheet);
    const texts = await sheetTexts(sheet, signal);
    audited.ids = texts.ids;
    const found: IdentifiedFinding[] = [];
    const job = { ...jobOn(this.document.path, sheet, texts), against: this.against };
    await this.inference.complete({ type: "audit", job }, signal, (event) => {
      if (signal.aborted) return;
      if (event.type === "note") this.notes.push(event.message);
      if (event.type === "findings") found.push(...event.findings.filter(isProblem));
      this.status = { ...this.status, ...describeEvent(event) };
      this.host.changed();
    });
    signal.throwIfAborted();
    const { malformed } = sheet.base.counts;
    if (malformed > 0) this.notes.push(`The table's filter lists ${count(malformed, "malformed row")}, left out here.`);
    if (found.length > MOST_FINDINGS)
      this.notes.push(`These are the first ${number(MOST_FINDINGS)} of ${count(found.length, "finding")}.`);
    this.findings = found.sort((a, b) => Number(a.isKept) - Number(b.isKept)).slice(0, MOST_FINDINGS);
    [this.audited, this.kept] = [audited, new Set(found.flatMap(({ id, isKept }) => (isKept ? id : [])))];
  }

  private outcomeOf(finding: IdentifiedFinding): Outcome {
    return this.audited?.outcomeOf(finding, this.kept.has(finding.id)) ?? "open";
  }

  /** To the first open finding that is wanted. */
  private moveTo(isWanted: (finding: IdentifiedFinding) => boolean, orToTop = true): void {
    const position = this.listed.findIndex((finding) => isWanted(finding) && this.outcomeOf(finding) === "open");
    if (position < 0 && !orToTop) return;
    this.jump = { serial: this.jump.serial + 1, position: Math.max(0, position) };
    this.page = Math.floor(this.jump.position / ROWS_ON_PAGE);
  }

  private async settle(finding: IdentifiedFinding | undefined, verdict: Verdict): Promise<void> {
    const { audited, kept } = this;
    if (!finding || !audited) return;
    const [row, isOfLabel] = [audited.idOf(finding.row), isAboutLabel(finding.kind)];
    /** A key that was pressed ahead may be for a row that an earlier one has dealt with. */
    const make = (outcomes: readonly Outcome[], editOf: (source?: string) => Edit | undefined): Promise<void> =>
      this.host.make(({ sheet, sourceColumn }) => {
        if (sheet !== audited.sheet) throw new Failure("The table was read again, so your last edit was not made.");
        return outcomes.includes(this.outcomeOf(finding)) ? editOf(sourceColumn) : undefined;
      });

    if (verdict.type === "keep" || verdict.type === "reopen") {
      await setKept(this.document.path, finding.id, verdict.type === "keep");
      return void (verdict.type === "keep" ? kept.add(finding.id) : kept.delete(finding.id));
    }
    if (verdict.type === "show" || (verdict.type === "fix" && REMEDIES[finding.kind] === "show")) {
      this.isOpen = false;
      return this.host.show(isOfLabel ? (finding.labels[0] ?? "") : row);
    }
    if (verdict.type === "fix") return make(["open"], (source) => audited.remedy(finding, source));
    if (isOfLabel) return;
    if (verdict.type !== "relabel") return make(["open", "kept", "fixed"], () => deleteRows([row]));
    const label = verdict.label ?? (await pickLabel(audited.sheet, "The row's label"));
    if (label === undefined) return;
    const labelling = { row, labels: [label], by: verdict.label === undefined ? "user" : "model" } as const;
    await make(["open", "kept", "fixed", "settled"], (source) => labelRows(audited.sheet, [labelling], source));
  }

  private shownFinding(finding: IdentifiedFinding, audited: Audited): ShownFinding {
    const { sheet } = audited;
    const { id, kind, labels, suggested = [], top = [] } = finding;
    const against = this.against && basename(this.against);
    const numberOf = (row: TextRow): number => sheet.numberOf(audited.idOf(row));
    const own = (row: TextRow): ShownEvidence => {
      const isDeleted = !sheet.has(audited.idOf(row));
      const place = isDeleted ? "Deleted row" : `Row ${number(numberOf(row))}`;
      return { place, isDeleted, text: row.text, labels: sheet.labelsAt(audited.idOf(row)) ?? row.labels };
    };
    const other = ({ number: at, text, labels }: TextRow): ShownEvidence => ({
      ...{ text, labels, isDeleted: false },
      place: `Row ${number(at)} of ${against}`,
    });
    return {
      ...{ id, kind, labels, suggested, top },
      index: this.findings.indexOf(finding),
      outcome: this.outcomeOf(finding),
      message: describeFinding(finding, { against, numberOf }),
      row: own(finding.row),
      nearest: finding.nearest.map(({ row, similarity }) => ({
        ...(kind === "leak" ? other(row) : own(row)),
        similarity: isAboutLabel(kind) ? undefined : similarity,
      })),
    };
  }
}
