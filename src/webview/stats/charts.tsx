import type { ComponentChildren, JSX } from "preact";
import { count, number, percent, visible } from "../../core/text/phrases";

const MOST_BINS = 48;

export function Section({
  title,
  note,
  children,
}: {
  title: string;
  note?: string;
  children: ComponentChildren;
}): JSX.Element {
  return (
    <section aria-label={title}>
      <div class="bar">
        <h2>{title}</h2>
        <span class="muted">{note}</span>
      </div>
      {children}
    </section>
  );
}

export interface Bar {
  readonly name: string;
  readonly value: number;
  readonly isMarked?: boolean;
}

interface BarsProps {
  bars: readonly Bar[];
  /** What the percentages are of. */
  total: number;
  /** The value that fills a bar; by default, the largest. */
  scale?: number;
  tone?: "loss";
  onExclude?: (name: string) => void;
}

export function Bars({
  bars,
  total,
  scale = Math.max(...bars.map(({ value }) => value)),
  tone,
  onExclude,
}: BarsProps): JSX.Element {
  return (
    <table class={`bars ${tone ?? ""}`}>
      <tbody>
        {bars.map(({ name, value, isMarked }) => (
          <tr key={name} class={isMarked ? "marked" : undefined}>
            <th scope="row" title={name}>
              {onExclude ? (
                <button class="quiet" title={`Exclude ${name}`} onClick={() => onExclude(name)}>
                  {visible(name)}
                </button>
              ) : (
                visible(name)
              )}
            </th>
            <td class="track">{value > 0 && <span style={{ width: `${(100 * value) / scale}%` }} />}</td>
            <td>{number(value)}</td>
            <td class="muted">{percent(value, total)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** Lines by their length. `limit` falls between two bins, and those past it are coloured as lost. */
export function Histogram({
  counts,
  limit,
}: {
  counts: readonly (readonly [number, number])[];
  limit: number;
}): JSX.Element {
  const longest = counts.at(-1)?.[0] ?? 0;
  const width = Math.max(1, Math.ceil(longest / MOST_BINS));
  const first = 1 - ((width - (limit % width)) % width);
  const bins = Array.from({ length: Math.floor((longest - first) / width) + 1 }, (_, index) => ({
    from: first + index * width,
    lines: 0,
  }));
  for (const [length, lines] of counts) {
    const bin = bins[Math.floor((length - first) / width)];
    if (bin) bin.lines += lines;
  }
  const tallest = Math.max(...bins.map(({ lines }) => lines));
  return (
    <>
      <div class="histogram" role="img" aria-label={`Lines by length, up to ${count(longest, "subword")}`}>
        {bins.map(({ from, lines }) => (
          <div
            key={from}
            class={from > limit ? "loss" : undefined}
            title={`${width > 1 ? `${Math.max(from, 1)} to ` : ""}${from + width - 1}: ${count(lines, "line")}`}
          >
            {from === limit + 1 && <small>{`max_length ${limit}`}</small>}
            {lines > 0 && <span style={{ height: `${(100 * lines) / tallest}%` }} />}
          </div>
        ))}
      </div>
      <div class="bar muted">
        <span class="spacer">0</span>
        {count(longest, "subword")}
      </div>
    </>
  );
}
