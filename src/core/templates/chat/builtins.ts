// The filters and methods for which the Jinja library does not give Python's result.

import { dumpJson } from "../../python/json";
import { str, type Value } from "../../python/value";
import { fromRuntime, isUndefined, printedText, type RuntimeValue } from "./values";

/** An argument, by its place or its name. */
export type Argument = (index: number, name?: string) => Value | undefined;

// eslint-disable-next-line no-control-regex -- Python's white space has four control characters that JavaScript's lacks.
const WHITE_SPACE = /[\p{White_Space}\x1c-\x1f]/u;

function strip(text: string, characters: Value | undefined, sides: "left" | "right" | "both"): string {
  const given = typeof characters === "string" && new Set(characters.split(""));
  const isStripped = (at: number): boolean => (given ? given.has(text.charAt(at)) : WHITE_SPACE.test(text.charAt(at)));
  let [start, end] = [0, text.length];
  while (sides !== "right" && start < end && isStripped(start)) start++;
  while (sides !== "left" && end > start && isStripped(end - 1)) end--;
  return text.slice(start, end);
}

const capitalize = (text: string): string => text.toLowerCase().replace(/^./u, (first) => first.toUpperCase());

export const METHODS = new Map<unknown, (text: string, argument: Argument) => string>([
  ["strip", (text, argument) => strip(text, argument(0), "both")],
  ["lstrip", (text, argument) => strip(text, argument(0), "left")],
  ["rstrip", (text, argument) => strip(text, argument(0), "right")],
  ["capitalize", capitalize],
]);

export const FILTERS = new Map<unknown, (subject: RuntimeValue, argument: Argument) => string>([
  ["string", printedText],
  ["trim", (subject, argument) => strip(printedText(subject), argument(0, "chars"), "both")],
  ["capitalize", (subject) => capitalize(printedText(subject))],
  ["lower", (subject) => printedText(subject).toLowerCase()],
  ["upper", (subject) => printedText(subject).toUpperCase()],
  ["tojson", toJson],
]);

/** transformers' own, with the arguments of `json.dumps`. */
function toJson(subject: RuntimeValue, argument: Argument): string {
  if (isUndefined(subject)) throw new Error("`tojson` is given an undefined value");
  const [indent, separators] = [argument(1, "indent"), argument(2, "separators")];
  return dumpJson(fromRuntime(subject), {
    ensureAscii: Boolean(argument(0, "ensure_ascii")),
    indent: typeof indent === "bigint" ? " ".repeat(Number(indent)) : typeof indent === "string" ? indent : undefined,
    separators: Array.isArray(separators) ? separators.map(str) : undefined,
    sortKeys: Boolean(argument(3, "sort_keys")),
  });
}
