import { spawn } from "node:child_process";
import { text } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { root } from "../../scripts/lib/project.mjs";
import { folderWith, labelwright, tagged } from "../support/project";

test.each(["latin1", "utf8", "utf16le"])(
  "a pipe of %s reads as the file does, wherever it is cut",
  async (encoding) => {
    const bytes = Buffer.from(tagged(`${"$START/$KEEP plain/$KEEP\n".repeat(50)}$START/$KEEP café/$KEEP\n`), encoding);
    const cut = bytes.findIndex((byte) => byte > 127) + (encoding === "utf8" ? 1 : -4);
    const child = spawn(process.execPath, ["dist/cli.js", "convert", "-", "--to", "source"], { cwd: root });
    child.stdin.write(bytes.subarray(0, cut));
    await setTimeout(1500);
    child.stdin.end(bytes.subarray(cut));
    expect(await text(child.stdout)).toBe(`${"plain\n".repeat(50)}café\n`);
  },
);

test("a tag line past the limit is an error of its own", async () => {
  const cwd = folderWith({ "a.gector": tagged(`$START/$KEEP ${"a".repeat(30e6)}/$KEEP\n$START/$KEEP b/$KEEP\n`) });
  expect((await labelwright(["align", "a.gector"], { cwd })).records).toMatchObject([
    { line: 1, error: expect.stringContaining("limit of 1,000,000 characters") },
    { line: 2, input_ids: expect.any(Array) },
  ]);
  expect((await labelwright(["check", "a.gector"], { cwd })).stdout.match(/error: .*/g)).toEqual([
    expect.stringContaining("[line-too-long]"),
  ]);
});

test.skipIf(process.platform === "win32")("a template cannot have a device read without end", async () => {
  const cwd = folderWith({ "a.lwprompt": "---\nkind: intent\ndata: /dev/zero\n---\n" });
  expect(await labelwright(["render", "a.lwprompt"], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("it is a device"),
  });
});
