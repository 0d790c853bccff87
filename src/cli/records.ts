import { count, number } from "../core/text/phrases";
import type { ModelInput, Track } from "../core/tokens/model-input";
import { EXIT, say } from "./terminal";

const MOST_FAILURES_NAMED = 10;

/** `JSON.stringify`, several times faster for the run of padding that most of a row is. */
function arrayJson(values: Track): string {
  const last = values.at(-1);
  let end = values.length;
  while (end > 1 && values[end - 2] === last) end--;
  return `${JSON.stringify(values.slice(0, end)).slice(0, -1)}${`,${JSON.stringify(last)}`.repeat(values.length - end)}]`;
}

/** One line of JSON: `place`, the arrays that the training code would make under its names for them, and `more`. */
export function recordLine(place: object, { sequences, figures, problems }: ModelInput, more: object = {}): string {
  let line = JSON.stringify(place).slice(0, -1);
  const add = (key: string, json: string): unknown => (line += `,"${key}":${json}`);
  for (const { idsKey, tokens, tracks } of sequences) {
    add(idsKey, arrayJson(tokens.map(({ id }) => id)));
    for (const [name, track] of Object.entries(tracks)) add(name, arrayJson(track));
  }
  for (const figure of figures) if (figure.shape === "list") add(figure.name, JSON.stringify(figure.values));
  for (const [key, value] of Object.entries(more)) add(key, JSON.stringify(value));
  if (problems.length > 0) add("problems", JSON.stringify(problems, ["code", "severity", "message"]));
  return `${line}}\n`;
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
