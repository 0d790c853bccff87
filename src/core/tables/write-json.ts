import { parseTree, type Node } from "jsonc-parser";
import { dumpJson, parseJson } from "../python/json";
import type { Value } from "../python/value";
import { BARE_FIELD } from "./records";

export interface JsonWriting {
  /** Whether characters beyond ASCII are to be escaped in this text. */
  readonly escapes: (text: string) => boolean;
  readonly encode: (text: string) => string;
  readonly decode: (written: string) => string;
}

/** A record's own spacing, for what is added to it. */
function spacingOf(record: string, members: readonly Node[]): { comma: string; colon: string } {
  const [first, second] = members;
  const [key, value] = first?.children ?? [];
  const colon = key && value ? record.slice(key.offset + key.length, value.offset) : ": ";
  if (first && second) return { colon, comma: record.slice(first.offset + first.length, second.offset) };
  const indent = /\r?\n\s*$/.exec(record.slice(0, first?.offset))?.[0];
  return { colon, comma: `,${indent ?? (colon.endsWith(" ") ? " " : "")}` };
}

/** Python writes and reads these, and the parser does not. A stand-in of the same length keeps every offset. */
function membersOf(record: string): { root: Node | undefined; members: Node[] } {
  const plain = /NaN|Infinity/.test(record)
    ? record.replace(/"(?:[^"\\]|\\.)*"|NaN|Infinity/g, (found) =>
        found.startsWith('"') ? found : "1".repeat(found.length),
      )
    : record;
  const root = parseTree(plain);
  return { root, members: root?.type === "object" ? (root.children ?? []) : [] };
}

function written(value: Value, { colon }: { colon: string }, { escapes, encode }: JsonWriting): string {
  const dump = (ensureAscii: boolean): string =>
    dumpJson(value, { ensureAscii, sortKeys: false, separators: [colon.endsWith(" ") ? ", " : ",", colon] });
  const plain = dump(false);
  return encode(escapes(plain) ? dump(true) : plain);
}

/** The record with these values changed or added, and all else as it was: numbers, escapes, order and spacing. */
export function withMembers(record: string, changes: ReadonlyMap<string, Value>, writing: JsonWriting): string {
  const { root, members } = membersOf(record);
  if (!root) return record;
  const spacing = spacingOf(record, members);
  const replace = (text: string, { offset, length }: Node, by: string): string =>
    text.slice(0, offset) + by + text.slice(offset + length);
  if (root.type === "string") {
    const own = changes.get(BARE_FIELD);
    if (changes.size === 1 && typeof own === "string") return replace(record, root, written(own, spacing, writing));
    return withMembers(
      replace(record, root, `{"${BARE_FIELD}": ${record.slice(root.offset, root.offset + root.length)}}`),
      changes,
      writing,
    );
  }

  const nameOf = (key: Node | undefined): Value =>
    key ? parseJson(writing.decode(record.slice(key.offset, key.offset + key.length))) : null;
  // Of a key that is given twice, Python reads the last.
  const values = new Map(members.map(({ children: [key, value] = [] }) => [nameOf(key), value]));
  const added = [...changes].filter(([name]) => !values.has(name));
  const last = members.at(-1);
  const end = last ? last.offset + last.length : root.offset + 1;
  const more = added.map(
    ([name, value]) => written(name, spacing, writing) + spacing.colon + written(value, spacing, writing),
  );
  let result =
    record.slice(0, end) +
    (last && more.length > 0 ? spacing.comma : "") +
    more.join(spacing.comma) +
    record.slice(end);
  const changed = [...changes].flatMap(([name, value]) => {
    const node = values.get(name);
    return node ? { node, value } : [];
  });
  for (const { node, value } of changed.sort((a, b) => b.node.offset - a.node.offset))
    result = replace(result, node, written(value, spacing, writing));
  return result;
}

/** A new record, spaced like `example`. */
export function newRecord(cells: ReadonlyMap<string, Value>, example: string, writing: JsonWriting): string {
  const { root, members } = membersOf(example);
  const [first, last, spacing] = [members[0], members.at(-1), spacingOf(example, members)];
  const [opening, closing] =
    root && first && last
      ? [example.slice(root.offset, first.offset), example.slice(last.offset + last.length, root.offset + root.length)]
      : ["{", "}"];
  const inner = [...cells].map(
    ([name, value]) => written(name, spacing, writing) + spacing.colon + written(value, spacing, writing),
  );
  return opening + inner.join(spacing.comma) + closing;
}
