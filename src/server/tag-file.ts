import { dirname } from "node:path";
import type { Diagnostic, TextDocumentContentChangeEvent } from "vscode-languageserver";
import type { Aligner } from "../core/gector/align";
import { isBlankLine, parseLine } from "../core/gector/line";
import { Failure, problem, type Problem } from "../core/problems";
import { DEFAULT_MAX_LENGTH, DEFAULT_TOKENIZER, type FileSettings } from "../core/settings";
import { number } from "../core/text/phrases";
import { refused } from "../core/tokens/model-input";
import { openAligner } from "../platform/alignment";
import type { TokenizerStatus } from "../protocol/server";
import { diagnosticOf } from "./diagnostics";
import type { CurrentRecord, OpenDocument } from "./document";
import { LineProblems } from "./line-problems";
import { inLine, Lines } from "./lines";
import type { Resources } from "./resources";

/** The editor itself shows no more than this for a file. */
const MOST_DIAGNOSTICS = 1000;
/** A long file's problems appear in rounds of this length. */
const CHECK_ROUND_MS = 300;

/** Without an aligner, `fault` says why, and the lines are still parsed. */
interface Setup {
  readonly settings: FileSettings;
  readonly aligner?: Aligner;
  readonly fault?: Problem;
  readonly problems: LineProblems;
}

export class TagFile implements OpenDocument {
  readonly lines: Lines;
  private setup?: Promise<Setup>;
  private problems?: LineProblems;
  /** The line last edited or asked about. */
  private focus = 0;

  constructor(
    readonly uri: string,
    private readonly path: string,
    text: string,
    private readonly resources: Resources,
    private readonly moreDiagnostics: () => void,
  ) {
    this.lines = new Lines(text);
  }

  edit(changes: readonly TextDocumentContentChangeEvent[]): void {
    for (const change of changes) {
      const splice = this.lines.apply(change);
      this.problems?.edited(splice);
      this.focus = splice.start;
    }
  }

  invalidate(): void {
    this.problems?.stop();
    this.setup = this.problems = undefined;
  }

  close(): void {
    this.invalidate();
  }

  async recordAt(line: number): Promise<CurrentRecord> {
    const { aligner, fault } = await this.ready();
    const text = this.lines.at(line);
    const [input] = aligner && !isBlankLine(text) ? await aligner.align([text]) : [];
    return {
      title: `Line ${number(line + 1)}`,
      tokenizer: aligner?.tokenizer.name,
      input: input ?? (fault ? refused({ ...fault, span: { start: 0, end: text.length } }) : refused()),
      placement: inLine(line),
    };
  }

  async diagnostics(): Promise<Diagnostic[]> {
    const { problems, fault } = await this.ready();
    if (!(await problems.advance(this.focus, CHECK_ROUND_MS))) setImmediate(this.moreDiagnostics);
    const { shown, total } = problems.around(this.focus, MOST_DIAGNOSTICS - 2);
    const general = fault ? [fault] : [];
    if (total > shown.length) {
      const message = `This file has ${number(total)} problems. Those nearest to your last edit are shown.`;
      general.push(problem("too-many-problems", { start: 0, end: 0 }, message));
    }
    return [
      ...general.map((found) => diagnosticOf(found, inLine(0))),
      ...shown.map(({ line, problem: found }) => diagnosticOf(found, inLine(line))),
    ];
  }

  async tokenizerStatus(): Promise<TokenizerStatus> {
    const { settings, fault } = await this.ready();
    return {
      name: settings.tokenizer ?? DEFAULT_TOKENIZER,
      error: fault?.message,
      alignment: { maxLength: settings.max_length ?? DEFAULT_MAX_LENGTH, startToken: settings.start_token ?? false },
    };
  }

  private async ready(): Promise<Setup> {
    for (;;) {
      const pending: Promise<Setup> = (this.setup ??= this.load().then((setup) => {
        if (this.setup === pending) this.problems = setup.problems;
        return setup;
      }));
      const setup: Setup = await pending;
      if (this.setup === pending) return setup;
    }
  }

  private async load(): Promise<Setup> {
    let settings: FileSettings | undefined;
    try {
      settings = await this.resources.settings(this.path);
      // The editor shows tags by name.
      const aligner = await openAligner({ ...settings, vocab: undefined }, (name, options) =>
        this.resources.tokenizer(name, dirname(this.path), options),
      );
      const check = async (lines: readonly string[]): Promise<(readonly Problem[])[]> =>
        (await aligner.align(lines)).map(({ problems }) => problems);
      return { settings, aligner, problems: new LineProblems(this.lines, check) };
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      const span = { start: 0, end: this.lines.at(0).search(/\s|$/) };
      return {
        settings: settings ?? {},
        fault: problem(settings ? "tokenizer-unavailable" : "invalid-setting", span, error.message),
        problems: new LineProblems(this.lines, (lines) =>
          Promise.resolve(lines.map((line) => parseLine(line).problems)),
        ),
      };
    }
  }
}
