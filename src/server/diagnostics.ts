import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { DiagnosticSeverity, type Connection, type Diagnostic } from "vscode-languageserver";
import type { Problem, Severity } from "../core/problems";
import { PROBLEM_PAGES } from "../protocol/server";
import type { OpenDocument } from "./document";
import type { Placement } from "./lines";

const PAGES = pathToFileURL(join(__dirname, PROBLEM_PAGES)).href;

const SEVERITIES: Record<Severity, DiagnosticSeverity> = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  info: DiagnosticSeverity.Information,
};

export function diagnosticOf({ code, severity, message, span }: Problem, placement: Placement): Diagnostic {
  const codeDescription = { href: `${PAGES}/${code}.md` };
  const range = placement.rangeOf(span);
  return { range, severity: SEVERITIES[severity], code, codeDescription, message, source: "labelwright" };
}

/** Sends a document's diagnostics after each change. Changes that come while it works are answered together. */
export class DiagnosticsPublisher {
  private readonly working = new Set<OpenDocument>();
  private readonly stale = new Set<OpenDocument>();

  constructor(
    private readonly connection: Connection,
    private readonly isOpen: (document: OpenDocument) => boolean,
  ) {}

  async update(document: OpenDocument): Promise<void> {
    this.stale.add(document);
    if (this.working.has(document)) return;
    this.working.add(document);
    try {
      while (this.stale.delete(document)) {
        const { diagnostics, hasMore } = await document.diagnostics();
        if (this.stale.has(document) || !this.isOpen(document)) continue;
        await this.connection.sendDiagnostics({ uri: document.uri, diagnostics });
        if (hasMore) this.stale.add(document);
      }
    } finally {
      this.working.delete(document);
    }
  }
}
