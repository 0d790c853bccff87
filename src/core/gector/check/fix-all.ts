import type { ProblemCode } from "../../problems";
import { encodeLines } from "../subwords";
import { fixFor, type LineFix } from "./fixes";
import { checkLine, type TagProject } from "./line";

/** Each fix removes a problem, so only a fault in one of them could reach this. */
const MOST_FIXES_A_LINE = 5000;

/** The lines that take a line's place once every certain fix is made; with `only`, every fix of that code. */
export async function fixLine(text: string, project: TagProject, only?: ProblemCode): Promise<string[]> {
  const done: string[] = [];
  const waiting = [text];
  for (let fixes = 0; waiting.length > 0; fixes++) {
    const [line] = await encodeLines(waiting.splice(0, 1), project.dialect.delimiters, project.encoder);
    if (!line) break;
    // Passes copy a line's other faults, so it is split last.
    const problems = checkLine(line, project).sort(
      (a, b) => Number(a.code === "multiple-tags") - Number(b.code === "multiple-tags"),
    );
    let fix: LineFix | undefined;
    for (const found of fixes < MOST_FIXES_A_LINE ? problems : []) {
      const offered = found.code === (only ?? found.code) ? fixFor(found, line.text, project.dialect) : undefined;
      fix =
        offered && (offered.isCertain || only) && offered.lines.join("\n") !== (line.text || undefined)
          ? offered
          : undefined;
      if (fix) break;
    }
    if (fix) waiting.unshift(...fix.lines);
    else done.push(line.text);
  }
  return done;
}
