import type { Unpadded } from "../core/gector/arrays";
import { detached } from "../core/text/lines";
import type { Side } from "../core/tokens/tokenizer";

type Value = Unpadded["padding"];

const FULL_BYTES = 1 << 17;
const MOST_NUMBER_BYTES = 11;
const [ZERO, COMMA] = [0x30, 0x2c];
const MOST_REMEMBERED_VALUES = 100_000;

/**
 * Gathers `align`'s JSON Lines as bytes. A line is hundreds of ids and labels that recur all through a file, most of
 * them padding, so each is encoded once and copied from then on: several times faster than `JSON.stringify`.
 */
export class AlignOutput {
  private bytes = Buffer.alloc(0);
  private end = 0;
  /** Each label with a comma after it; and, for padding, that `length` times over. */
  private readonly labels = new Map<Value, Buffer>();
  private readonly paddings = new Map<Value, Buffer>();

  constructor(
    private readonly length: number,
    private readonly paddingSide: Side,
  ) {}

  get isFull(): boolean {
    return this.end >= FULL_BYTES;
  }

  /** Hands over what has been gathered. */
  take(): Buffer {
    const taken = this.bytes.subarray(0, this.end);
    // What was handed over may still be waiting to be written.
    this.bytes = this.bytes.subarray(this.end);
    this.end = 0;
    return taken;
  }

  /** `more` has any keys that follow the arrays. */
  add(line: number, arrays: readonly Unpadded[], more?: object): void {
    this.ascii(`{"line":${line}`);
    for (const { name, values, padding } of arrays) {
      this.ascii(',"');
      this.ascii(name);
      this.ascii('":[');
      if (this.paddingSide === "left") this.pad(padding, this.length - values.length);
      this.list(values);
      if (this.paddingSide === "right") this.pad(padding, this.length - values.length);
      // The closing bracket takes the place of the last comma.
      this.end--;
      this.ascii("]");
    }
    if (more) {
      const text = `,${JSON.stringify(more).slice(1, -1)}`;
      this.end += this.room(text.length * 3).write(text, this.end);
    }
    this.ascii("}\n");
  }

  /** Each value with a comma after it. */
  private list(values: readonly Value[]): void {
    let label: Value | undefined;
    let encoded: Buffer | undefined;
    let bytes = this.room(values.length * MOST_NUMBER_BYTES);
    let { end } = this;
    for (let index = 0; index < values.length; index++) {
      const value = values[index] ?? 0;
      if (typeof value === "number" && value === (value & 0x7fffffff)) {
        for (let rest = value; rest > 9; rest = (rest / 10) | 0) end++;
        for (let rest = value, at = end; at === end || rest > 0; rest = (rest / 10) | 0)
          bytes[at--] = ZERO + (rest % 10);
        bytes[end + 1] = COMMA;
        end += 2;
        continue;
      }
      if (!encoded || value !== label) encoded = this.encode((label = value));
      this.end = end;
      bytes = this.room(encoded.length + values.length * MOST_NUMBER_BYTES);
      for (let at = 0; at < encoded.length; at++) bytes[end++] = encoded[at] ?? 0;
    }
    this.end = end;
  }

  private encode(value: Value): Buffer {
    let encoded = this.labels.get(value);
    if (encoded) return encoded;
    if (this.labels.size >= MOST_REMEMBERED_VALUES) this.labels.clear();
    this.labels.set(
      typeof value === "string" ? detached(value) : value,
      (encoded = Buffer.from(`${JSON.stringify(value)},`)),
    );
    return encoded;
  }

  private pad(value: Value, times: number): void {
    const once = this.encode(value);
    let run = this.paddings.get(value);
    if (!run) this.paddings.set(value, (run = Buffer.alloc(once.length * this.length, once)));
    // Copying all of it is faster than cutting it first. What is too much is written over.
    this.room(run.length).set(run, this.end);
    this.end += once.length * times;
  }

  /** For a few bytes, a call into native code would cost more than the loop. */
  private ascii(text: string): void {
    const bytes = this.room(text.length);
    const { end } = this;
    for (let index = 0; index < text.length; index++) bytes[end + index] = text.charCodeAt(index);
    this.end += text.length;
  }

  private room(length: number): Buffer {
    if (this.end + length > this.bytes.length) {
      const larger = Buffer.allocUnsafe(Math.max(2 * (this.end + length), 8 * FULL_BYTES));
      this.bytes.copy(larger, 0, 0, this.end);
      this.bytes = larger;
    }
    return this.bytes;
  }
}
