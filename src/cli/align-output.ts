import type { Unpadded } from "../core/gector/arrays";
import { detached } from "../core/text/lines";
import type { Side } from "../core/tokens/tokenizer";

type Value = Unpadded["padding"];

const FULL_BYTES = 1 << 17;
const MOST_REMEMBERED_VALUES = 100_000;

/**
 * Gathers `align`'s JSON Lines as bytes. A line is hundreds of ids and labels that recur all through a file, most of
 * them padding, so each is encoded once and copied from then on: several times faster than `JSON.stringify`.
 */
export class AlignOutput {
  private bytes = Buffer.allocUnsafe(2 * FULL_BYTES);
  private end = 0;
  /** Each value with a comma after it; and, for padding, that `length` times over. */
  private readonly ids = new Array<Buffer | undefined>(1 << 18);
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
    const taken = Buffer.from(this.bytes.subarray(0, this.end));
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
      for (const value of values) this.copy(this.encode(value));
      if (this.paddingSide === "right") this.pad(padding, this.length - values.length);
      // The closing bracket takes the place of the last comma.
      this.end--;
      this.ascii("]");
    }
    if (more) this.copy(Buffer.from(`,${JSON.stringify(more).slice(1, -1)}`));
    this.ascii("}\n");
  }

  private encode(value: Value): Buffer {
    if (typeof value === "number" && value < this.ids.length) return (this.ids[value] ??= Buffer.from(`${value},`));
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

  // These two copy a few bytes, for which a call into native code would cost more than the loop.

  private copy(piece: Buffer): void {
    const bytes = this.room(piece.length);
    const { end } = this;
    for (let index = 0; index < piece.length; index++) bytes[end + index] = piece[index] ?? 0;
    this.end += piece.length;
  }

  private ascii(text: string): void {
    const bytes = this.room(text.length);
    const { end } = this;
    for (let index = 0; index < text.length; index++) bytes[end + index] = text.charCodeAt(index);
    this.end += text.length;
  }

  private room(length: number): Buffer {
    if (this.end + length > this.bytes.length) this.bytes = Buffer.concat([this.bytes], 2 * (this.end + length));
    return this.bytes;
  }
}
