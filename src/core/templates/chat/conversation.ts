// Renders a conversation, and finds what came from where. Jinja keeps no origins, so the template is run again with
// marks in it, and those are believed only if the text without them is the true one.

import type { Value } from "../../python/value";
import type { Span } from "../../text/span";
import { JinjaError, JinjaTooSlow, parseJinja, runJinja, type Program } from "./jinja";
import { isAssistant, withTexts, type Message } from "./messages";

/** Noncharacters, which are not meant to be in any text. */
const [OPEN, CLOSE, TEXT_END, NUMBER_END] = ["\uFDD0", "\uFDD1", "\uFDD2", "\uFDD3"];
const MARKS = /\uFDD0|\uFDD1|\uFDD2(\d+)\uFDD3/g;
const GENERATION_TAG = /\{%(-?)\s*(end)?generation\s*(-?)%\}/g;

/** Finding a turn by its prefix renders the conversation twice more, so a longer one goes by its contents. */
const MOST_MESSAGES_BY_PREFIX = 100;

export interface Content {
  readonly message: number;
  readonly span: Span;
}

export interface Conversation {
  readonly text: string;
  /** In order, and apart. */
  readonly contents: readonly Content[];
  /** What the template marks as the assistant's; undefined where it has no `generation` tag. */
  readonly generated?: readonly Span[];
  /** What it prints as nothing, because it is not defined. */
  readonly undefinedNames: ReadonlySet<string>;
}

export class ChatTemplate {
  readonly marksGeneration: boolean;
  private readonly plain: Program;
  private readonly marked: Program;

  constructor(readonly source: string) {
    // An `if` in place of each tag keeps what the tag does to the white space around it.
    const withTags = (open: string, close: string): string =>
      source.replace(
        GENERATION_TAG,
        (_, left: string, end: string | undefined, right: string) =>
          `{%${left} if true %}${end ? close : open}{% endif ${right}%}`,
      );
    this.marksGeneration = withTags("", "") !== source;
    this.plain = parseJinja(withTags("", ""));
    this.marked = parseJinja(withTags(OPEN, CLOSE));
  }

  private run(
    messages: readonly Message[],
    variables: ReadonlyMap<string, Value>,
    program = this.plain,
    undefinedNames?: Set<string>,
  ): string {
    return runJinja(program, new Map(variables).set("messages", [...messages]), (name) => undefinedNames?.add(name));
  }

  render(messages: readonly Message[], variables: ReadonlyMap<string, Value>): Conversation {
    const undefinedNames = new Set<string>();
    const text = this.run(messages, variables, this.plain, undefinedNames);
    const texts: { message: number; text: string }[] = [];
    const withMarks = messages.map((original, message) =>
      withTexts(original, (content) => {
        const kept = content.trimEnd();
        if (!kept) return content;
        return `${kept}${TEXT_END}${texts.push({ message, text: kept.trimStart() }) - 1}${NUMBER_END}${content.slice(kept.length)}`;
      }),
    );
    const believed = (some: readonly Message[]): Marks | undefined => {
      const marks = readMarks(orNothing(() => this.run(some, variables, this.marked)) ?? "");
      return marks.text === text ? marks : undefined;
    };
    const marks = believed(withMarks);
    const generated = this.marksGeneration ? (marks ?? believed(messages))?.generated : undefined;

    const contents: Content[] = [];
    const ends = marks?.ends ?? searchedEnds(text, texts);
    for (const { index, end } of ends) {
      const own = texts[index];
      if (!own) continue;
      let start = end;
      const earliest = Math.max(contents.at(-1)?.span.end ?? 0, end - own.text.length);
      while (start > earliest && text[start - 1] === own.text[own.text.length - (end - start) - 1]) start--;
      if (start < end) contents.push({ message: own.message, span: { start, end } });
    }
    return { text, contents, generated, undefinedNames };
  }

  /** Each of the assistant's turns, from the end of its header to at least the end of its content. */
  turns(messages: readonly Message[], variables: ReadonlyMap<string, Value>, { text, contents }: Conversation): Span[] {
    const lengthIfPrefix = (count: number, prompts: boolean): number | undefined => {
      if (count === 0 || messages.length > MOST_MESSAGES_BY_PREFIX) return undefined;
      const prefix = orNothing(() =>
        this.run(messages.slice(0, count), new Map(variables).set("add_generation_prompt", prompts)),
      );
      return prefix !== undefined && text.startsWith(prefix) ? prefix.length : undefined;
    };
    return messages.flatMap((message, index) => {
      if (!isAssistant(message)) return [];
      const own = contents.filter((content) => content.message === index);
      const [afterHeader, beforeHeader] = [lengthIfPrefix(index, true), lengthIfPrefix(index, false)];
      // A template with no generation prompt gives no header, unless the user's turn ends with it.
      const start =
        (afterHeader === beforeHeader ? own[0]?.span.start : undefined) ?? afterHeader ?? own[0]?.span.start;
      const end = message.has("tool_calls") || own.length === 0 ? lengthIfPrefix(index + 1, false) : undefined;
      const last = end === undefined ? own.at(-1)?.span.end : text.slice(0, end).trimEnd().length;
      // Of an empty turn with no known header, only the end is the assistant's.
      if (last && own.length === 0 && !message.has("tool_calls") && afterHeader === beforeHeader)
        return [{ start: last - 1, end: last }];
      return start !== undefined && last !== undefined && last > start ? [{ start, end: last }] : [];
    });
  }
}

/** A template may well refuse a conversation that was changed or shortened. */
function orNothing(run: () => string): string | undefined {
  try {
    return run();
  } catch (error) {
    if (error instanceof JinjaError && !(error instanceof JinjaTooSlow)) return undefined;
    throw error;
  }
}

interface Marks {
  readonly text: string;
  readonly ends: readonly { index: number; end: number }[];
  readonly generated: readonly Span[];
}

function readMarks(marked: string): Marks {
  const [ends, generated]: [Marks["ends"][number][], Span[]] = [[], []];
  let [removed, start] = [0, 0];
  const text = marked.replace(MARKS, (mark: string, index: string | undefined, at: number) => {
    const offset = at - removed;
    removed += mark.length;
    if (mark === OPEN) start = offset;
    else if (mark === CLOSE) generated.push({ start, end: offset });
    else ends.push({ index: Number(index), end: offset });
    return "";
  });
  return { text, ends, generated };
}

function searchedEnds(text: string, texts: readonly { text: string }[]): Marks["ends"] {
  let from = 0;
  return texts.flatMap((own, index) => {
    const start = text.indexOf(own.text, from);
    return start < 0 ? [] : { index, end: (from = start + own.text.length) };
  });
}
