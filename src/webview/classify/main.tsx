import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { NONE_OF_THESE } from "../../core/classify/metrics";
import { shortModelName } from "../../core/models";
import { count, number, percent } from "../../core/text/phrases";
import type { ClassifyRequest, ClassifySetting, ClassifyState } from "../../protocol/webview";
import { Icon, IconButton, Notice } from "../controls";
import { startPage, type PageProps } from "../host";
import "./classify.css";
import { Figures } from "./figures";
import { isBusy, Progress } from "./progress";
import { RowView } from "./row";

type Props = PageProps<ClassifyState, ClassifyRequest>;

function ClassifyPage(props: Props): JSX.Element {
  const { state, ask } = props;
  const { status, counts, view, evaluation, setup } = state;
  return (
    <>
      <header>
        <div class="bar">
          <h1>{state.title}</h1>
          <span class="spacer" />
          {(counts.labelled > 0 || view.type !== "rows") &&
            (["rows", "figures"] as const).map((type) => (
              <button
                key={type}
                class="quiet"
                aria-pressed={view.type === type}
                onClick={() => ask({ type: "view", view: { type } })}
              >
                {type === "rows" ? "Rows" : "Evaluation"}
              </button>
            ))}
          {isBusy(status) ? (
            <button disabled={status.type === "cancelling"} onClick={() => ask({ type: "cancel" })}>
              Cancel
            </button>
          ) : (
            <>
              <IconButton
                icon="save"
                label="Save the results"
                disabled={counts.done === 0}
                onClick={() => ask({ type: "save" })}
              />
              {state.setup?.table !== undefined && (
                <IconButton
                  icon="table"
                  label="Save a copy of the table with the predictions"
                  disabled={state.status.type !== "finished"}
                  onClick={() => ask({ type: "save-copy" })}
                />
              )}
              <IconButton icon="refresh" label="Run again" onClick={() => ask({ type: "run" })} />
            </>
          )}
        </div>
        <Settings {...props} />
        <div class="bar">
          <Progress state={state} />
          <Pager {...props} />
        </div>
      </header>
      {state.takesQueries && <QueryForm {...props} />}
      <FailureNotice {...props} />
      {state.notes.map((note) => (
        <Notice key={note} severity="warning" text={note} />
      ))}
      {evaluation && evaluation.rows > 0 && (
        <Figures evaluation={evaluation} open={(cell) => ask({ type: "view", view: { type: "cell", ...cell } })} />
      )}
      {evaluation?.rows === 0 && status.type === "finished" && counts.total > 0 && (
        <p class="empty">No row has a label to compare with.</p>
      )}
      {view.type === "cell" && (
        <div class="bar cell-title">
          <IconButton
            icon="arrow-left"
            label="Back to the evaluation"
            onClick={() => ask({ type: "view", view: { type: "figures" } })}
          />
          <h2>{`Labelled ${view.label ?? "with another label"}, predicted ${view.predicted ?? NONE_OF_THESE}`}</h2>
        </div>
      )}
      <ol class="rows">
        {state.rows.map((row) => (
          <RowView
            key={row.row}
            row={row}
            labels={setup?.labels ?? []}
            open={setup?.table === undefined ? undefined : () => ask({ type: "open-row", row: row.row })}
          />
        ))}
      </ol>
      {status.type === "finished" && counts.total === 0 && <p class="empty">The table has no rows.</p>}
    </>
  );
}

function Settings({ state: { setup, device, takesQueries }, ask }: Props): JSX.Element {
  const { engine, model, labels, textColumn, examples = 0, examplesFile, threshold } = setup ?? {};
  const setting = (name: ClassifySetting, icon: string, text: string, title: string): JSX.Element => (
    <button class={`quiet setting-${name}`} title={title} onClick={() => ask({ type: "change", setting: name })}>
      <Icon name={icon} />
      {text}
    </button>
  );
  return (
    <div class="bar settings">
      {setting(
        "model",
        "package",
        model ? shortModelName(model) : "Model",
        model ? `${model}, with the engine ${engine}. Click to change it.` : "Choose the model",
      )}
      {setting(
        "device",
        "chip",
        device?.name ?? "Device",
        `${device?.reason ?? ""} Click to change the device.`.trim(),
      )}
      {setting(
        "labels",
        "tag",
        labels ? count(labels.length, "label") : "Labels",
        labels?.join(", ") ?? "Choose the labels",
      )}
      {setting(
        "examples",
        "mortar-board",
        examples > 0 ? count(examples, "example") : "No examples",
        examplesFile ?? "Choose labelled rows to learn from",
      )}
      {setting(
        "threshold",
        "filter",
        threshold ? `At least ${percent(threshold, 1)}` : "No threshold",
        "Give no label to a row whose best is unlikely",
      )}
      {!takesQueries && textColumn && setting("text-column", "table", textColumn, "Change the column to classify")}
    </div>
  );
}

function FailureNotice({ state: { status }, ask }: Props): JSX.Element | null {
  if (status.type !== "failed") return null;
  const change = (setting: ClassifySetting, text: string): JSX.Element => (
    <button onClick={() => ask({ type: "change", setting })}>{text}</button>
  );
  const isAboutLabels = ["invalid-labels", "label-collision", "no-room-for-query"].includes(status.code ?? "");
  return (
    <Notice severity="error" text={status.message}>
      {isAboutLabels ? (
        change("labels", "Choose the labels…")
      ) : (
        <button onClick={() => ask({ type: "run" })}>Try again</button>
      )}
      {status.code === "no-room-for-query" && change("length", "Raise the input length…")}
    </Notice>
  );
}

function QueryForm({ ask }: Props): JSX.Element {
  const [text, setText] = useState("");
  const submit = (event: Event): void => {
    event.preventDefault();
    if (text.trim()) ask({ type: "query", text });
    setText("");
  };
  return (
    <form class="bar query-form" onSubmit={submit}>
      <input
        aria-label="Another query"
        placeholder="Another query"
        dir="auto"
        value={text}
        onInput={({ currentTarget }) => setText(currentTarget.value)}
      />
      <button>Classify</button>
    </form>
  );
}

function Pager({ state: { page, pages }, ask }: Props): JSX.Element | null {
  if (pages < 2) return null;
  const turn = (icon: string, label: string, to: number): JSX.Element => (
    <IconButton
      icon={icon}
      label={label}
      disabled={to < 0 || to >= pages}
      onClick={() => ask({ type: "page", page: to })}
    />
  );
  return (
    <nav class="actions" aria-label="Pages">
      {turn("chevron-left", "Previous page", page - 1)}
      <span class="muted">{`Page ${number(page + 1)} of ${number(pages)}`}</span>
      {turn("chevron-right", "Next page", page + 1)}
    </nav>
  );
}

startPage(ClassifyPage);
