import * as vscode from "vscode";
import type { ProblemCode, Severity } from "../core/problems";
import { linkedCode } from "./help";

/** The editor lists no more for one file. */
export const MOST_DIAGNOSTICS = 1000;

export function diagnosticOf(
  range: vscode.Range,
  code: ProblemCode,
  severity: Severity,
  message: string,
): vscode.Diagnostic {
  const { Error, Warning, Information } = vscode.DiagnosticSeverity;
  const own = { error: Error, warning: Warning, info: Information }[severity];
  return Object.assign(new vscode.Diagnostic(range, message, own), { source: "labelwright", code: linkedCode(code) });
}
