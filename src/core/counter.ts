import { detached } from "./text/lines";

export class Counter<Key> extends Map<Key, number> {
  add(key: Key, times = 1): void {
    const before = this.get(key);
    if (before === -times) this.delete(key);
    else
      this.set(before === undefined && typeof key === "string" ? (detached(key) as Key) : key, (before ?? 0) + times);
  }

  /** Most frequent first; of equals, the one that was met first. */
  ranked(): [Key, number][] {
    return [...this].sort((a, b) => b[1] - a[1]);
  }
}
