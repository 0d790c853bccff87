import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { count, number } from "../../core/text/phrases";
import { PAGE_ROWS, type ClassifyRequest, type ClassifySetting, type ClassifyState } from "../../protocol/webview";
import { Icon, IconButton, Notice } from "../controls";
import { startPage, type PageProps } from "../host";
import "./classify.css";
import { isBusy, Progress } from "./progress";
import { RowView } from "./row";

type Props = PageProps<ClassifyState, ClassifyRequest>;

function ClassifyPage(props: Props): JSX.Element {
  const { state, ask } = props;
  const { status, counts } = state;
  return (
    <>
      <header>
        <div class="bar">
          <h1>{state.title}</h1>
          <span class="spacer" />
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
      <ol class="rows">
        {state.rows.map((row) => (
          <RowView key={row.row} row={row} />
        ))}
      </ol>
      {status.type === "finished" && counts.total === 0 && <p class="empty">The table has no rows.</p>}
    </>
  );
}

function Settings({ state: { model, device, labels, textColumn, takesQueries }, ask }: Props): JSX.Element {
  const setting = (name: ClassifySetting, icon: string, text: string, title: string): JSX.Element => (
    <button class={`quiet setting-${name}`} title={title} onClick={() => ask({ type: "change", setting: name })}>
      <Icon name={icon} />
      {text}
    </button>
  );
  return (
    <div class="bar settings">
      {setting("model", "package", model ?? "Model", "Change the model")}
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

function Pager({ state: { page, counts }, ask }: Props): JSX.Element | null {
  const pages = Math.ceil(counts.done / PAGE_ROWS);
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
