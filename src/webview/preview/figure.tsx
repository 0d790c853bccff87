import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { visible } from "../../core/text/phrases";
import type { Column, Figure } from "../../core/tokens/model-input";

const MOST_COLUMNS = 1000;

export function FigureView({ figure, cursor }: { figure: Figure; cursor: number | undefined }): JSX.Element {
  return (
    <section class="sequence" aria-label={figure.name}>
      <div class="bar">
        <h2>{figure.name.replaceAll("_", " ")}</h2>
        {figure.shape === "columns" && <span class="muted">{figure.rows.join(" / ")}</span>}
      </div>
      {figure.shape === "list" ? (
        <p>{figure.values.join(", ")}</p>
      ) : (
        <ol class="columns" dir="auto">
          {figure.columns.slice(0, MOST_COLUMNS).map((column, index) => (
            <ColumnView
              key={index}
              column={column}
              rows={figure.rows}
              isCurrent={cursor !== undefined && column.source.start <= cursor && cursor <= column.source.end}
            />
          ))}
        </ol>
      )}
    </section>
  );
}

function ColumnView({
  column,
  rows,
  isCurrent,
}: {
  column: Column;
  rows: readonly string[];
  isCurrent: boolean;
}): JSX.Element {
  const element = useRef<HTMLLIElement>(null);
  useEffect(() => {
    if (isCurrent) element.current?.scrollIntoView({ block: "nearest" });
  }, [isCurrent]);
  return (
    <li ref={element} class={column.isChanged ? "column changed" : "column"} aria-current={isCurrent}>
      {column.cells.map((cells, row) => (
        <div key={row} class={`row-${rows[row]}`} title={rows[row]}>
          {cells.map(({ text, isLost, isFaint }, index) =>
            isLost ? (
              <del key={index} title="The model never gets this">
                {visible(text)}
              </del>
            ) : (
              <span key={index} class={isFaint ? "faint" : undefined}>
                {visible(text)}
              </span>
            ),
          )}
        </div>
      ))}
    </li>
  );
}
