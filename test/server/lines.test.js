import fc from "fast-check";
import { expect, test } from "vitest";
import { TextDocument } from "vscode-languageserver-textdocument";
import { LineIndex } from "../../src/server/line-index";
import { Lines } from "../../src/server/lines";

const text = fc.string({ unit: fc.constantFrom("a", "!", "\n") });

test("after any edits, the lines and their problems are those of the edited text", async () => {
  const edits = fc.array(fc.tuple(fc.nat(12), fc.nat(5), text));
  const property = fc.asyncProperty(text, edits, async (start, edits) => {
    const reference = TextDocument.create("", "", 0, start);
    const lines = new Lines(start);
    let counted = 0;
    const problems = new LineIndex(lines, {
      read: async (batch) => batch.map((line) => ({ problems: line.includes("!") ? [line] : [] })),
      count: (_, sign) => (counted += sign),
    });
    for (const [offset, length, inserted] of edits) {
      const checking = problems.advance(0, Infinity);
      if (length % 2) await checking;
      const change = {
        range: { start: reference.positionAt(offset), end: reference.positionAt(offset + length) },
        text: inserted,
      };
      TextDocument.update(reference, [change], 0);
      problems.edited(lines.apply(change));
      await checking;
    }
    await problems.advance(0, Infinity);
    const expected = reference.getText().split("\n");
    expect([lines.all, counted]).toEqual([expected, expected.length]);
    expect(problems.around(3, 1000).shown).toEqual(
      expected.flatMap((problem, line) => (problem.includes("!") ? { line, problem } : [])),
    );
  });
  await fc.assert(property, { seed: 4 });
});
