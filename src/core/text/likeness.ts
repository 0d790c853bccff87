// Near duplicates, by their spelling alone: they need no model, and are the same on every machine.
//
// Two texts are as alike as the share of their runs of four characters that they have in common. MinHash finds the few
// pairs that are worth comparing.

import { hashOf, seededRandom } from "../random";

export const ALIKE = 0.8;
/** For texts that differ in letter case, spacing or punctuation alone. Only identical ones have 1. */
const SAME_WORDS = 0.99;
const RUN = 4;
/** A pair at the threshold shares a band 9,996 times in 10,000. */
const [BANDS, IN_BAND] = [20, 5];
const HASHES = BANDS * IN_BAND;
const LEAST_AGREEING = 0.6 * HASHES;
/** These bound the work for a text that is long, or has thousands like it. */
const MOST = { runsHashed: 256, inBucket: 48, compared: 16 };

const random = seededRandom(0);
const FACTORS = Int32Array.from({ length: HASHES }, () => (random() * 2 ** 32) | 1);

export interface Match {
  /** Of the text that is alike, in the order in which they were added. */
  readonly place: number;
  readonly similarity: number;
}

/** Without letter case, punctuation or odd spaces, unless nothing else is left. */
export function plainText(text: string): string {
  const lower = text.normalize("NFKC").toLowerCase();
  const words = lower.replace(/['’\p{Cf}]/gu, "").replace(/[\p{P}\s]+/gu, " ");
  return words.trim() || lower.trim();
}

/** A text, ready to be compared. */
export class Spelling {
  readonly plain: string;
  /** Their hashes, sorted, each once. */
  private readonly runs: Int32Array;
  private signed?: Uint8Array;

  constructor(readonly text: string) {
    this.plain = plainText(text);
    const padded = ` ${this.plain} `.padEnd(RUN);
    const all = new Int32Array(padded.length - RUN + 1);
    for (let at = 0; at < all.length; at++) all[at] = hashOf(padded, at, at + RUN);
    all.sort();
    let size = 1;
    for (let at = 1; at < all.length; at++) if (all[at] !== all[at - 1]) all[size++] = all[at] ?? 0;
    this.runs = all.subarray(0, size);
  }

  /** For each order of the runs, a byte of the one that comes first. */
  get signature(): Uint8Array {
    if (this.signed) return this.signed;
    const runs = this.runs.subarray(0, MOST.runsHashed).map((run) => run ^ (run >>> 16));
    this.signed = new Uint8Array(HASHES);
    for (let order = 0; order < HASHES; order++) {
      const factor = FACTORS[order] ?? 1;
      let least = 0x7fffffff;
      for (let at = 0; at < runs.length; at++) least = Math.min(least, Math.imul(runs[at] ?? 0, factor));
      this.signed[order] = least >>> 8;
    }
    return this.signed;
  }

  similarityTo(other: Spelling): number {
    if (this.plain === other.plain) return this.text === other.text ? 1 : SAME_WORDS;
    const [a, b] = [this.runs, other.runs];
    let shared = 0;
    for (let i = 0, j = 0; i < a.length && j < b.length;) {
      const difference = (a[i] ?? 0) - (b[j] ?? 0);
      if (difference === 0) shared++;
      if (difference <= 0) i++;
      if (difference >= 0) j++;
    }
    return Math.min(SAME_WORDS - 0.01, shared / (a.length + b.length - shared));
  }
}

export class LikenessIndex {
  private readonly texts: string[] = [];
  private readonly signatures: Uint8Array;
  /** For each band, a hash table of chains. Places count from 1 here, and 0 ends a chain. */
  private readonly heads: Int32Array;
  private readonly links: Int32Array;
  private readonly slots: number;

  constructor(capacity: number) {
    this.slots = 2 ** Math.ceil(Math.log2(capacity + 1));
    this.signatures = new Uint8Array(capacity * HASHES);
    this.heads = new Int32Array(BANDS * this.slots);
    this.links = new Int32Array(BANDS * capacity);
  }

  add({ text, signature }: Spelling): void {
    const place = this.texts.push(text) - 1;
    this.signatures.set(signature, place * HASHES);
    for (let band = 0; band < BANDS; band++) {
      const slot = this.slotOf(signature, band);
      this.links[place * BANDS + band] = this.heads[slot] ?? 0;
      this.heads[slot] = place + 1;
    }
  }

  /** Roughly from the most alike. `isWanted` is asked just before a text is compared, and may go by earlier matches. */
  *matches(own: Spelling, isWanted: (place: number) => boolean = () => true): Generator<Match> {
    const { signature } = own;
    const agreeing = new Map<number, number>();
    for (let band = 0; band < BANDS; band++) {
      let place = (this.heads[this.slotOf(signature, band)] ?? 0) - 1;
      for (let seen = 0; place >= 0 && seen < MOST.inBucket; seen++) {
        if (!agreeing.has(place)) agreeing.set(place, this.agreement(signature, place));
        place = (this.links[place * BANDS + band] ?? 0) - 1;
      }
    }
    const likely = [...agreeing].filter(([, bytes]) => bytes >= LEAST_AGREEING);
    let compared = 0;
    for (const [place] of likely.sort((a, b) => b[1] - a[1] || a[0] - b[0])) {
      if (!isWanted(place)) continue;
      if (compared++ === MOST.compared) return;
      const similarity = own.similarityTo(new Spelling(this.texts[place] ?? ""));
      if (similarity >= ALIKE) yield { place, similarity };
    }
  }

  private agreement(signature: Uint8Array, place: number): number {
    const { signatures } = this;
    let same = 0;
    for (let at = 0, other = place * HASHES; at < HASHES; at++) same += Number(signature[at] === signatures[other++]);
    return same;
  }

  private slotOf(signature: Uint8Array, band: number): number {
    let hash = band;
    for (let at = band * IN_BAND; at < (band + 1) * IN_BAND; at++)
      hash = Math.imul(hash ^ (hash >>> 15) ^ (signature[at] ?? 0), 0x9e3779b1);
    return band * this.slots + ((hash ^ (hash >>> 16)) & (this.slots - 1));
  }
}
