// A file that is too large for the editor, some lines at a time.

import { createReadStream } from "node:fs";
import { buffer } from "node:stream/consumers";
import iconv from "iconv-lite";
import { Failure } from "../core/problems";
import { megabytes, number } from "../core/text/phrases";
import { fileFailure } from "./file-failure";
import { versionOf } from "./paths";
import { sampleOf } from "./read";

export const PAGE_LINES = 2000;
const MOST_PAGE_BYTES = 40e6;

export class Pages {
  /** Where each page begins, as far as the file has been looked through, and then its end if that was reached. */
  private starts = [0];
  private isWhole = false;
  private version?: string;

  constructor(private readonly path: string) {}

  /** From 0. Undefined past the last. */
  async text(page: number): Promise<string | undefined> {
    const version = await versionOf(this.path);
    if (version !== this.version) [this.starts, this.isWhole, this.version] = [[0], false, version];
    const { text: sample, encoding } = await sampleOf(this.path);
    const lineEnd = iconv.encode(sample.includes("\r") && !sample.includes("\n") ? "\r" : "\n", encoding.name);
    try {
      await this.find(page + 1, lineEnd);
      const [start = 0, end = 0] = [this.starts[page], this.starts[page + 1]];
      if (end <= start) return page === 0 ? "" : undefined;
      if (end - start > MOST_PAGE_BYTES)
        throw new Failure(
          `The ${number(PAGE_LINES)} lines from line ${number(page * PAGE_LINES + 1)} on take more than ${megabytes(MOST_PAGE_BYTES)}, which is the limit for a page.`,
        );
      return iconv.decode(await buffer(createReadStream(this.path, { start, end: end - 1 })), encoding.name);
    } catch (error) {
      throw fileFailure("read", this.path, error);
    }
  }

  private async find(page: number, lineEnd: Buffer): Promise<void> {
    if (this.isWhole || page < this.starts.length) return;
    const [starts, { length }] = [[...this.starts], lineEnd];
    let [offset, lines] = [starts.at(-1) ?? 0, 0];
    for await (const chunk of createReadStream(this.path, { start: offset }) as AsyncIterable<Buffer>) {
      for (let at = chunk.indexOf(lineEnd); at >= 0; at = chunk.indexOf(lineEnd, at + 1))
        // In UTF-16, the halves of two characters can look like a line's end.
        if (at % length === 0 && ++lines % PAGE_LINES === 0) starts.push(offset + at + length);
      offset += chunk.length;
      if (page < starts.length) return void (this.starts = starts);
    }
    [this.starts, this.isWhole] = [[...starts, offset], true];
  }
}
