/** A half-open range of UTF-16 units, the unit of JavaScript strings and of the editor. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

export function shift(span: Span, by: number): Span {
  return { start: span.start + by, end: span.end + by };
}

export function overlaps(a: Span, b: Span): boolean {
  return a.start < b.end && b.start < a.end;
}

export function contains(span: Span, offset: number): boolean {
  return span.start <= offset && offset < span.end;
}

export function textOf(text: string, span: Span): string {
  return text.slice(span.start, span.end);
}

/** The first index below `length` that passes, or `length`. Every index after one that passes must pass too. */
export function firstIndex(length: number, passes: (index: number) => boolean): number {
  let low = 0;
  let high = length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (passes(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}
