import { count, number } from "../core/text/phrases";
import type { ModelInput } from "../core/tokens/model-input";
import { EXIT, say } from "./terminal";

const MOST_FAILURES_NAMED = 10;

/** The arrays that the training code would make, under its names for them. */
export function arraysOf({ sequences, figures }: ModelInput): Record<string, unknown> {
  const record: Record<string, unknown> = {};
  for (const { idsKey, tokens, tracks } of sequences)
    Object.assign(record, { [idsKey]: tokens.map(({ id }) => id) }, tracks);
  for (const { name, values } of figures) record[name] = values;
  return record;
}

/** Left out where there are none. */
export function problemsOf({ problems }: ModelInput): object[] | undefined {
  return problems.length > 0 ? problems.map(({ code, severity, message }) => ({ code, severity, message })) : undefined;
}

/** Counts the records that could not be processed, and names the first few on standard error. */
export class Failures {
  private failed = 0;

  constructor(private readonly noun: "line" | "row") {}

  add(place: string, message: string): void {
    if (++this.failed <= MOST_FAILURES_NAMED) say(`${place}: ${message}`);
  }

  exitCode(total: number): number {
    if (this.failed === 0) return EXIT.done;
    say(`${number(this.failed)} of ${count(total, this.noun)} failed.`);
    return EXIT.dataErrors;
  }
}
