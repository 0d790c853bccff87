import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { count, number } from "../../core/text/phrases";
import type { LabelEntry } from "../../core/workbench/label-set";
import { Icon } from "../controls";
import type { Bench } from "./bench";
import { focusRows, LabelName } from "./cells";
import { keepTextKeys } from "./keys";

const MOST_SHOWN = 60;

const plain = (text: string): string =>
  text
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .replace(/[_\-./\s]+/g, " ")
    .trim();

/** Those with every typed word: the very name first, then names that begin so, and last those whose description does. */
export function matching(labels: readonly LabelEntry[], typed: string): LabelEntry[] {
  const [whole, words] = [plain(typed), plain(typed).split(" ")];
  const rankOf = ({ name, description = "" }: LabelEntry): number => {
    const own = plain(name);
    const ways = [
      name === typed,
      own === whole,
      own.startsWith(whole),
      words.every((word) => ` ${own}`.includes(` ${word}`)),
    ];
    return [
      ...ways,
      words.every((word) => own.includes(word)),
      words.every((word) => `${own} ${plain(description)}`.includes(word)),
    ].indexOf(true);
  };
  return labels
    .map((entry) => ({ entry, rank: rankOf(entry) }))
    .filter(({ rank }) => rank >= 0)
    .sort((a, b) => a.rank - b.rank)
    .map(({ entry }) => entry);
}

export function Picker({ bench }: { bench: Bench }): JSX.Element {
  const { typed = "", row, selectedCount } = bench;
  // With nothing typed, a second Enter must not take the first label.
  const [active, setActive] = useState(typed ? 0 : -1);
  const box = useRef<HTMLInputElement>(null);
  const found = matching(bench.table.labels, typed).slice(0, MOST_SHOWN);
  const isNew = typed.trim() !== "" && !bench.table.labels.some(({ name }) => name === typed.trim());
  const options: (LabelEntry & { isNew?: boolean })[] = isNew
    ? [...found, { name: typed.trim(), rows: 0, isNew }]
    : found;
  const given = selectedCount === 0 && row && "cells" in row ? row.labels : [];
  useLayoutEffect(() => box.current?.focus(), []);
  useLayoutEffect(() => document.getElementById(`option-${active}`)?.scrollIntoView({ block: "nearest" }), [active]);

  function close(): void {
    bench.set({ typed: undefined });
    focusRows();
  }
  function choose(index: number, toggles: boolean): void {
    const option = options[index];
    if (option) bench.label({ label: option.name }, toggles);
    close();
  }
  function onKeyDown(event: KeyboardEvent): void {
    keepTextKeys(event);
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing || !(step || event.key === "Enter" || event.key === "Escape")) return;
    event.preventDefault();
    if (step) setActive((Math.max(active, -Math.max(0, step)) + step + options.length) % Math.max(1, options.length));
    else if (event.key === "Enter") choose(active, event.shiftKey);
    else close();
  }

  const title = selectedCount > 0 ? `Label ${count(selectedCount, "row")}` : `Label row ${number(row?.number ?? 0)}`;
  return (
    <div class="popup picker">
      <input
        ref={box}
        role="combobox"
        aria-label={title}
        aria-expanded="true"
        aria-controls="options"
        aria-activedescendant={`option-${active}`}
        placeholder={title}
        dir="auto"
        value={typed}
        onInput={({ currentTarget }) => (bench.set({ typed: currentTarget.value }), setActive(0))}
        onKeyDown={onKeyDown}
        onBlur={() => bench.set({ typed: undefined })}
      />
      <ul id="options" role="listbox" aria-label="Labels" onMouseDown={(event) => event.preventDefault()}>
        {options.map((option, index) => (
          <li
            key={option.name}
            id={`option-${index}`}
            role="option"
            aria-selected={index === active}
            onClick={({ shiftKey }) => choose(index, shiftKey)}
          >
            <Icon name={option.isNew ? "add" : given.includes(option.name) ? "check" : "blank"} />
            <LabelName name={option.name} />
            <bdi class="muted spacer">{option.isNew ? "a new label" : option.description}</bdi>
            {!option.isNew && <span class="muted">{number(option.rows)}</span>}
          </li>
        ))}
      </ul>
      <p class="muted hint">
        {options.length > 0
          ? `${title}: Enter sets the label, and Shift+Enter adds it or takes it away.`
          : "Type the name of the first label."}
      </p>
    </div>
  );
}
