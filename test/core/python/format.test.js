import { expect, test } from "vitest";
import { formatField, parseFormatString } from "../../../src/core/python/format-string";
import { JsonError, parseJson } from "../../../src/core/python/json";
import { FormatError, repr } from "../../../src/core/python/value";
import { fixture, readLines } from "../../support/project";

/** `text.format(v=value, n=4)`, or null where Python raises. */
function format(text, value) {
  const { parts, problems } = parseFormatString(text, (span) => span);
  const row = new Map(Object.entries({ v: value, n: 4n }));
  const valueOf = ({ name }) => {
    if (row.has(name)) return row.get(name);
    throw new FormatError(name);
  };
  try {
    return problems.length > 0 ? null : parts.map((part) => part.text ?? formatField(part, valueOf)).join("");
  } catch (error) {
    if (error instanceof FormatError) return null;
    throw error;
  }
}

test("format strings give what Python gives, and fail where it fails", () => {
  const cases = readLines(fixture("python/format.jsonl"));
  expect(cases.map(([text, json]) => [text, json, format(text, parseJson(json))])).toEqual(cases);
});

test("a broken field is marked, and the fields around it are still read", () => {
  const text = 'Reply like {"ok": true}. {q} }';
  const { parts, problems } = parseFormatString(text, (span) => span);
  expect(problems.map(({ span }) => text.slice(span.start, span.end))).toEqual(['{"ok": true}', "}"]);
  expect(problems[0].message).toContain("double it");
  expect(parts.filter(({ kind }) => kind === "field").map(({ name }) => name)).toEqual(["q"]);
});

test("JSON keeps Python's numbers and the order of keys", () => {
  expect(repr(parseJson('{"2": 1.0, "1": [12345678901234567890, 1e3, -Infinity, NaN], "é": "\\u00e9"}'))).toBe(
    "{'2': 1.0, '1': [12345678901234567890, 1000.0, -inf, nan], 'é': 'é'}",
  );
});

test.each(['{"a": 1,}', "{a: 1}", '{"a": "x}', '{"a": 1} 2', "[1 2]", '{"a": 1.}', "// note", "[".repeat(100_000)])(
  "JSON that Python refuses is refused: %#",
  (text) => expect(() => parseJson(text)).toThrow(JsonError),
);
