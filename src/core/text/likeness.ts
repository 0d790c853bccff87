// Near duplicates, by their spelling alone: they need no model, and are the same on every machine.
//
// Two texts are as alike as the share of their runs of four characters that they have in common. MinHash finds the few
// pairs that are worth comparing.

import { hashOf, seededRandom } from "../random";

export const ALIKE = 0.8;
/** For texts that differ in letter case, spacing or punctuation alone. Only identical ones have 1. */
const SAME_WORDS = 0.99;
const RUN = 4;
/** A pair at the threshold shares a band and enough hashes 999 times in 1,000. */
const [BANDS, IN_BAND] = [20, 5];
const HASHES = BANDS * IN_BAND;
const LEAST_AGREEING = 0.65 * HASHES;
const MOST_RUNS_HASHED = 256;
/**
 * Texts from one template are all worth comparing with each other. The work for all is shared out among them, so that a
 * few thousand are compared in full, and a million still end.
 */
const WORK = { inBuckets: 2e8, runsCompared: 1e9, leastInBucket: 48, leastCompared: 16 };
const MOST_RUNS_KEPT = 10e6;
/** A candidate's place and its agreement share one number, which sorts fast. */
const PLACES = 2 ** 24;

export const CROWDED =
  "Some texts have so many like them that not every pair was compared, and near duplicates may have been missed.";

const random = seededRandom(0);
const FACTORS = Int32Array.from({ length: HASHES }, () => (random() * 2 ** 32) | 1);

export interface Match {
  /** Of the text that is alike, in the order in which they were added. */
  readonly place: number;
  readonly similarity: number;
}

/** A minus, a decimal point, the sign of `C#`, and a smile or a frown. */
const MEANT_OR_NOT = /((?<![\p{L}\p{N}])-(?=\d)|(?<=\d)\.(?=\d)|(?<=\p{L})#|[:;]-?[()])|\p{P}/gu;

/** Without letter case, odd spaces, or punctuation that means nothing by itself, unless nothing else is left. */
export function plainText(text: string): string {
  const lower = text.normalize("NFKC").toLowerCase();
  const words = lower.replace(/['’\p{Cf}]/gu, "").replace(MEANT_OR_NOT, (_, meant?: string) => meant ?? " ");
  return words.replace(/\s+/g, " ").trim() || lower.trim();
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

  get size(): number {
    return this.runs.length;
  }

  /** For each order of the runs, a byte of the one that comes first. */
  get signature(): Uint8Array {
    if (this.signed) return this.signed;
    const runs = this.runs.subarray(0, MOST_RUNS_HASHED).map((run) => run ^ (run >>> 16));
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
  /** Whether a search has been cut short. */
  isCrowded = false;
  /** One that has been compared is kept ready, while there is room. */
  private readonly texts: (string | Spelling)[] = [];
  private runsKept = 0;
  /** For each text, the last search that met it. */
  private readonly met: Int32Array;
  private searches = 0;
  private readonly signatures: Uint8Array;
  /** For each band, a hash table of chains. Places count from 1 here, and 0 ends a chain. */
  private readonly heads: Int32Array;
  private readonly links: Int32Array;
  private readonly slots: number;

  constructor(private readonly capacity: number) {
    this.met = new Int32Array(capacity);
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
    let failures = Math.max(WORK.leastCompared, WORK.runsCompared / this.capacity / own.size);
    for (const candidate of this.candidatesFor(own)) {
      const place = candidate % PLACES;
      if (!isWanted(place)) continue;
      const similarity = own.similarityTo(this.spellingAt(place));
      if (similarity >= ALIKE) yield { place, similarity };
      else if (--failures < 0) return void (this.isCrowded = true);
    }
  }

  private candidatesFor({ signature }: Spelling): Int32Array {
    const [search, steps] = [++this.searches, Math.max(WORK.leastInBucket, WORK.inBuckets / BANDS / this.capacity)];
    const found: number[] = [];
    let bandsCut = 0;
    for (let band = 0; band < BANDS; band++) {
      let place = (this.heads[this.slotOf(signature, band)] ?? 0) - 1;
      for (let step = 0; place >= 0 && step < steps; step++) {
        const agreeing = this.met[place] === search ? 0 : this.agreement(signature, place);
        if (agreeing >= LEAST_AGREEING) found.push((HASHES - agreeing) * PLACES + place);
        this.met[place] = search;
        place = (this.links[place * BANDS + band] ?? 0) - 1;
      }
      if (place >= 0) bandsCut++;
    }
    // A pair has a third of the bands in common, so a few full ones hide none.
    if (bandsCut > BANDS / 4) this.isCrowded = true;
    return Int32Array.from(found).sort();
  }

  private spellingAt(place: number): Spelling {
    const known = this.texts[place] ?? "";
    if (typeof known !== "string") return known;
    const spelling = new Spelling(known);
    // An object weighs as much as a hundred runs.
    if ((this.runsKept += known.length + 100) < MOST_RUNS_KEPT) this.texts[place] = spelling;
    return spelling;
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
