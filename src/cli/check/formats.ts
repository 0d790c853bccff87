import { isAbsolute, relative, sep } from "node:path";
import { pathToFileURL } from "node:url";
import { version } from "../../../package.json";
import { SEVERITIES, type PlacedProblem, type Severity } from "../../core/problems";

/** A report is written as it is found, so that it may be of any length. */
export interface ReportFormat {
  readonly opening: string;
  readonly between: string;
  readonly closing: string;
  readonly entry: (finding: PlacedProblem) => string;
}

const SARIF_LEVELS: Record<Severity, string> = { error: "error", warning: "warning", info: "note" };

const sarifTool = {
  driver: {
    name: "Labelwright",
    version,
    rules: Object.entries(SEVERITIES).map(([id, severity]) => ({
      id,
      defaultConfiguration: { level: SARIF_LEVELS[severity] },
    })),
  },
};

/** Code scanning wants paths relative to the checkout, which is where CI runs. */
function uriOf(file: string): string {
  const path = relative(".", file);
  return path.startsWith("..") || isAbsolute(path)
    ? pathToFileURL(file).href
    : path.split(sep).map(encodeURIComponent).join("/");
}

export const REPORT_FORMATS = {
  text: {
    opening: "",
    between: "",
    closing: "",
    entry: ({ file, line, column, severity, code, message }) =>
      `${file}:${line}:${column}: ${severity}: ${message} [${code}]\n`,
  },
  json: { opening: "[", between: ",", closing: "\n]\n", entry: (finding) => `\n${JSON.stringify(finding)}` },
  sarif: {
    opening: `{"$schema":"https://json.schemastore.org/sarif-2.1.0.json","version":"2.1.0","runs":[{"tool":${JSON.stringify(sarifTool)},"columnKind":"utf16CodeUnits","results":[`,
    between: ",",
    closing: "\n]}]}\n",
    entry({ file, line, column, end_line, end_column, severity, code, message }) {
      const region = { startLine: line, startColumn: column, endLine: end_line, endColumn: end_column };
      const locations = [{ physicalLocation: { artifactLocation: { uri: uriOf(file) }, region } }];
      // SARIF reads square brackets in a message as a link.
      const text = message.replace(/[[\]]/g, "\\$&");
      return `\n${JSON.stringify({ ruleId: code, level: SARIF_LEVELS[severity], message: { text }, locations })}`;
    },
  },
} satisfies Record<string, ReportFormat>;
