import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { PAGE_LINES, Pages } from "../../src/platform/pages";
import { folderWith } from "../support/project";

// In UTF-16, the bytes between these two characters spell a line feed.
const lines = Array.from({ length: 2 * PAGE_LINES + 5 }, (_, at) => `line ${at} \u0a05\u0100 é`);

test.each([
  ["\n", "utf8", ""],
  ["\r", "utf8", "\uFEFF"],
  ["\r\n", "utf16le", "\uFEFF"],
])("pages with %j in %s add up to the file, and follow its changes", async (ending, encoding, mark) => {
  const path = join(folderWith(), "a.gector");
  writeFileSync(path, mark + lines.join(ending), encoding);
  const pages = new Pages(path);
  const [last, past, first, second] = [
    await pages.text(2),
    await pages.text(3),
    await pages.text(0),
    await pages.text(1),
  ];
  expect([last, past]).toEqual([lines.slice(-5).join(ending), undefined]);
  expect(first + second + last === lines.join(ending)).toBe(true);
  writeFileSync(path, "short\n");
  expect([await pages.text(0), await pages.text(1)]).toEqual(["short\n", undefined]);
});
