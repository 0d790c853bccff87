import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { EVERY_ROW, isEveryRow } from "../../core/workbench/view";
import type { Asked, ShownTable, WorkbenchState } from "../../protocol/workbench";
import { Notice } from "../controls";
import { startPage, type PageProps } from "../host";
import { useBench } from "./bench";
import { focusRows } from "./cells";
import { cellId, Grid } from "./grid";
import { actionFor, KeyList } from "./keys";
import { LabelPanel } from "./label-panel";
import { RankingNotice, SuggestionNotice } from "./notices";
import { Picker } from "./picker";
import { ReviewPage } from "./review";
import { RowCard } from "./row-card";
import { StatusLine } from "./status-line";
import { Toolbar } from "./toolbar";
import "./workbench.css";

type Props = PageProps<WorkbenchState, Asked>;

function WorkbenchPage(props: Props): JSX.Element {
  const { table, notices, file } = props.state;
  if (table) return <TablePage {...props} table={table} />;
  return (
    <div class="notices">
      <Notices {...props} />
      {notices.length === 0 && (
        <p class="empty" role="status">
          Opening {file}…
        </p>
      )}
    </div>
  );
}

function Notices({ state, ask }: Props): JSX.Element {
  return (
    <>
      {state.notices.map(({ severity, text, actions }) => (
        <Notice key={text} severity={severity} text={text}>
          {actions.length > 0 &&
            actions.map(({ title, request }) => (
              <button key={title} onClick={() => ask(request)}>
                {title}
              </button>
            ))}
        </Notice>
      ))}
    </>
  );
}

/** A button that kept the focus would take the next Enter. The toolbar and the label panel see to their own. */
function returnToRows({ target }: MouseEvent): void {
  if (target instanceof Element && target.closest("button") && !target.closest(".panel, .toolbar")) focusRows();
}

function TablePage({ state, table, ask }: Props & { table: ShownTable }): JSX.Element {
  const bench = useBench(state, table, (request) => ask({ ...request, reading: table.reading }));
  const { query } = state;
  const isGrid = !bench.showsOneRow && table.total > 0;
  useEffect(() => {
    // The keys work as soon as the editor has the focus, also when it comes back from a question.
    const onFocus = (): unknown => document.activeElement === document.body && focusRows();
    if (document.hasFocus()) onFocus();
    window.addEventListener("focus", onFocus);
    return () => window.removeEventListener("focus", onFocus);
  }, []);

  useEffect(() => void (document.hasFocus() && focusRows()), [state.review === undefined]);

  function onKeyDown(event: KeyboardEvent): void {
    const action = event.target === event.currentTarget ? actionFor(event, bench) : undefined;
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    // Rows are about to move, so a key could land on another one.
    if (state.busy === undefined || event.key === "/") action();
  }

  if (state.review)
    return (
      <ReviewPage review={state.review} ask={(request) => ask({ type: "review", request })}>
        <Notices state={state} ask={ask} />
      </ReviewPage>
    );
  return (
    <div class="workbench" onClick={returnToRows}>
      <Toolbar bench={bench} query={query} />
      <div class="notices">
        <Notices state={state} ask={ask} />
        <SuggestionNotice bench={bench} query={query} />
        <RankingNotice bench={bench} state={state} />
      </div>
      <div class="middle">
        <div
          id="rows"
          tabIndex={0}
          role={isGrid ? "grid" : "application"}
          aria-label={`The rows of ${state.file}. Press ? for the keys`}
          aria-busy={state.busy !== undefined}
          {...(isGrid && {
            "aria-rowcount": table.total + 1,
            "aria-multiselectable": true,
            "aria-activedescendant": cellId(bench.cursor, bench.column),
          })}
          onKeyDown={onKeyDown}
        >
          {table.total === 0 ? (
            <div class="empty">
              <p>{isEveryRow(query) ? "The table has no rows." : "No row matches."}</p>
              <button
                onClick={() => ask(isEveryRow(query) ? { type: "add-row" } : { type: "query", query: EVERY_ROW })}
              >
                {isEveryRow(query) ? "Add a row" : "Show all rows"}
              </button>
            </div>
          ) : isGrid ? (
            <Grid bench={bench} query={query} />
          ) : (
            <RowCard bench={bench} />
          )}
        </div>
        {bench.showsPanel && <LabelPanel bench={bench} query={query} />}
        {bench.typed !== undefined && <Picker bench={bench} />}
        {bench.showsKeys && <KeyList onClose={() => bench.set({ showsKeys: false })} />}
      </div>
      <StatusLine bench={bench} state={state} />
      <span class="unseen" role="status">
        {bench.said}
      </span>
    </div>
  );
}

startPage(WorkbenchPage);
