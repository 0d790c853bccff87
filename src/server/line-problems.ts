import { setImmediate } from "node:timers/promises";
import type { Problem } from "../core/problems";
import { replaceItems, type Lines, type Splice } from "./lines";

/** Small enough that a hover never waits long behind a batch. */
const BATCH_LINES = 100;

export type CheckLines = (lines: readonly string[]) => Promise<(readonly Problem[])[]>;

/** The problems of each line of a document. Only lines that are new or edited are checked again. */
export class LineProblems {
  private problems: (readonly Problem[] | undefined)[];
  private edits = 0;
  private stopped = false;

  constructor(
    private readonly lines: Lines,
    private readonly check: CheckLines,
  ) {
    this.problems = lines.all.map(() => undefined);
  }

  edited({ start, removed, added }: Splice): void {
    this.edits++;
    this.problems = replaceItems(this.problems, start, removed, new Array<undefined>(added).fill(undefined));
  }

  stop(): void {
    this.stopped = true;
  }

  /** Checks what is unchecked, from `focus` onwards first, for about `milliseconds`. True once nothing is left. */
  async advance(focus: number, milliseconds: number): Promise<boolean> {
    const deadline = performance.now() + milliseconds;
    for (let from = Math.max(0, focus - BATCH_LINES / 2); !this.stopped;) {
      const ahead = this.problems.indexOf(undefined, from);
      const start = ahead < 0 ? this.problems.indexOf(undefined) : ahead;
      if (start < 0) break;
      if (performance.now() > deadline) return false;
      let end = start;
      while (end < Math.min(start + BATCH_LINES, this.problems.length) && !this.problems[end]) end++;
      const { edits } = this;
      const found = await this.check(this.lines.all.slice(start, end));
      if (edits !== this.edits) return false;
      found.forEach((problems, index) => (this.problems[start + index] = problems));
      from = end;
      await setImmediate();
    }
    return true;
  }

  /** The `most` problems nearest to `focus`, in the order of their lines, and how many there are in all. */
  around(focus: number, most: number): { shown: { line: number; problem: Problem }[]; total: number } {
    const shown: { line: number; problem: Problem }[] = [];
    const take = (line: number): void => {
      for (const problem of this.problems[line] ?? []) if (shown.length < most) shown.push({ line, problem });
    };
    for (let apart = 0; apart <= Math.max(focus, this.problems.length) && shown.length < most; apart++) {
      take(focus + apart);
      if (apart < focus) take(focus - apart - 1);
    }
    const total = this.problems.reduce((sum, problems) => sum + (problems?.length ?? 0), 0);
    return { shown: shown.sort((a, b) => a.line - b.line), total };
  }
}
