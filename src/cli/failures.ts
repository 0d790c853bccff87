import type { Problem } from "../core/problems";
import { count, number } from "../core/text/phrases";
import { EXIT, say } from "./terminal";

const MOST_FAILURES_NAMED = 10;

/** What a record with problems has besides its result. */
export function problemsKey(problems: readonly Problem[]): object | undefined {
  return problems.length > 0
    ? { problems: problems.map(({ code, severity, message }) => ({ code, severity, message })) }
    : undefined;
}

/** Counts the records that have errors, and names the first few on standard error. */
export class Failures {
  private failed = 0;

  constructor(private readonly noun: "line" | "row" | "pair") {}

  add(place: string, message: string): void {
    if (++this.failed <= MOST_FAILURES_NAMED) say(`${place}: ${message}`);
  }

  exitCode(total: number): number {
    if (this.failed === 0) return EXIT.done;
    say(`${number(this.failed)} of ${count(total, this.noun)} failed.`);
    return EXIT.dataErrors;
  }
}
