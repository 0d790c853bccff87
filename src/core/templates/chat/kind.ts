import * as z from "zod/mini";
import { located, problem, Refusal } from "../../problems";
import { JsonError, parseJson } from "../../python/json";
import type { Value } from "../../python/value";
import { findColumn, noSuchColumn, type Cells } from "../../tables/row";
import { didYouMean, quote } from "../../text/phrases";
import type { Span } from "../../text/span";
import type { ModelInput } from "../../tokens/model-input";
import type { Tokenizer } from "../../tokens/tokenizer";
import { padIsEndWarning, tokenizerSpan } from "../control-tokens";
import { columnFix } from "../edit";
import { budget, COMMON_HELP, COMMON_KEYS, flag, text } from "../keys";
import type { Kind, KindContext } from "../kind";
import { ChatTemplate } from "./conversation";
import { JinjaError, JinjaTooSlow } from "./jinja";
import { listIn, messagesIn } from "./messages";
import { chatPresets } from "./presets";
import { chatSequence, type Chat } from "./sequence";
import { findSyntaxError } from "./syntax";

export const MESSAGES_COLUMNS = ["messages", "conversations", "conversation", "chat", "dialog"];

const VARIABLES = new Map(
  Object.entries({
    messages: "The row's messages, each with `role` and `content`.",
    add_generation_prompt: "Whether the text should end by opening the assistant's turn.",
    tools: "The row's tools, where `tools_column` is set.",
    bos_token: "The tokenizer's start token.",
    eos_token: "The tokenizer's end token.",
    generation: "`{% generation %}` and `{% endgeneration %}` enclose the assistant's tokens.",
  }),
);

const schema = z.object({
  ...COMMON_KEYS,
  messages_column: z.optional(text),
  tools_column: z.optional(text),
  max_length: z.optional(budget),
  add_generation_prompt: z._default(flag, false),
  chat_template_kwargs: z.optional(z.record(z.string(), text, { error: "indented lines of `name: value`" })),
});

export const chatKind: Kind<typeof schema> = {
  summary: "A conversation through the tokenizer's chat template, or your own in Jinja.",
  schema,
  presets: chatPresets,
  help: {
    ...COMMON_HELP,
    messages_column: "The column with each row's list of messages: `messages` unless set.",
    tools_column: "A column with each row's list of tools, for templates that take `tools`.",
    max_length: "The most tokens of a conversation. Without it, nothing is cut.",
    add_generation_prompt: "Ends the text by opening the assistant's turn, as a prompt for generation does.",
    chat_template_kwargs: "More variables for the template, such as `enable_thinking: false`.",
  },
  complete(before) {
    const [, typed] = /\{[{%](?:(?![%}]\})[^'"]|'[^']*'|"[^"]*")*?(?<![\w.])(\w*)$/.exec(before) ?? [];
    return typed === undefined
      ? undefined
      : { typed: typed.length, suggestions: [...VARIABLES].map(([label, help]) => ({ label, help })) };
  },
  explain: (word) => VARIABLES.get(word),
  inherits: ["tokenizer"],
  async compile(settings, context) {
    const { source } = context;
    const { body } = source;
    const own = body.text.trim() ? parseOwn(context) : undefined;
    const tokenizer = await context.tokenizer();
    const place = own ? body.span : tokenizerSpan(source);
    const { usual, withTools } = own ? { usual: own, withTools: own } : await published(tokenizer, place);
    const promptsGeneration = settings.add_generation_prompt;
    if (!promptsGeneration) context.report(...padIsEndWarning(tokenizer, source));
    if (!promptsGeneration && !usual.marksGeneration) {
      const message =
        "The chat template has no `{% generation %}` tag, so `return_assistant_tokens_mask` gives all zeros in Python. The mask here covers each of the assistant's turns, from after its header to its end token.";
      context.report(problem("assistant-mask-inferred", source.valueSpan(["kind"]), message));
    }

    const settingSpan = (key: string): Span => source.valueSpan([source.values[key] === undefined ? "data" : key]);
    const column = settingSpan("messages_column");
    const spans = { implied: { start: column.end, end: column.end }, column, length: settingSpan("max_length") };
    const chat: Chat = {
      tokenizer,
      maxLength: settings.max_length,
      promptsGeneration,
      body: own ? body : { ...body, text: "" },
      spans,
    };
    const shared = new Map<string, Value>([
      ...Object.entries(tokenizer.roles).map(([role, token]) => [role, token.text] as const),
      ...Object.entries(settings.chat_template_kwargs ?? {}).map(([name, value]) => [name, typed(value)] as const),
      ["add_generation_prompt", promptsGeneration],
      ["documents", null],
    ]);
    const placeOf = (word: string | undefined): Span => {
      const start = own && word ? body.text.indexOf(word) : -1;
      return word && start >= 0 ? body.locate({ start, end: start + word.length }) : place;
    };
    let tooSlow: Refusal | undefined;

    function cellOf(cells: Cells, key: "messages_column" | "tools_column"): { name: string; value: Value; span: Span } {
      const name = settings[key] ?? MESSAGES_COLUMNS.find((usual) => findColumn(cells.keys(), usual)) ?? "messages";
      const span = settingSpan(key);
      const column = findColumn(cells.keys(), name);
      if (column === undefined)
        throw new Refusal(
          "missing-field",
          span,
          noSuchColumn(cells.keys(), name),
          columnFix(source, key, cells.keys()),
        );
      return { name, value: cells.get(column) ?? null, span };
    }

    async function render(cells: Cells): Promise<ModelInput> {
      if (tooSlow) throw tooSlow;
      const toolsCell = settings.tools_column === undefined ? undefined : cellOf(cells, "tools_column");
      const tools = toolsCell?.value ? listIn(toolsCell.value, toolsCell.name, toolsCell.span) : null;
      const template = tools ? withTools : usual;
      const { name, value, span } = cellOf(cells, "messages_column");
      const messages = messagesIn(value, name, template.source.includes("role"), span);
      const variables = new Map(shared).set("tools", tools);
      const known = ["messages", ...variables.keys(), ...messages.flatMap((message) => [...message.keys()])];
      const advice = (word: string): string =>
        known.includes(word) ? " One of the messages lacks it." : didYouMean(word, known);
      try {
        const conversation = template.render(messages, variables);
        const { sequence, problems } = await chatSequence(chat, conversation, messages, () =>
          template.turns(messages, variables, conversation),
        );
        // A message with no content is usual beside a tool call.
        const missing = own ? [...conversation.undefinedNames].filter((word) => word !== "content") : [];
        const blanks = missing.map((word) =>
          problem(
            "undefined-name",
            placeOf(word),
            `${quote(word)} is not defined, so nothing is printed for it.${advice(word)}`,
          ),
        );
        return { sequences: [sequence], figures: [], problems: [...problems, ...blanks] };
      } catch (error) {
        if (!(error instanceof JinjaError)) throw error;
        const word = error.undefinedName;
        const refusal = new Refusal(
          "chat-template",
          placeOf(word),
          `The chat template fails: ${error.message}.${word ? advice(word) : ""}`,
        );
        if (error instanceof JinjaTooSlow) tooSlow = refusal;
        throw refusal;
      }
    }

    return { render, budgetKeys: { conversation: ["max_length"] }, derived: { chat_template: usual.source } };
  },
};

/** Front matter is all text, so a value is what it is as JSON, if it is any. */
function typed(written: string): Value {
  try {
    return parseJson(/^(True|False)$/.test(written) ? written.toLowerCase() : written);
  } catch (error) {
    if (error instanceof JsonError) return written;
    throw error;
  }
}

function parseOwn({ source: { body } }: KindContext): ChatTemplate {
  try {
    return new ChatTemplate(body.text);
  } catch (error) {
    if (!(error instanceof JinjaError)) throw error;
    const found = findSyntaxError(body.text);
    throw new Refusal(
      "chat-template",
      found ? body.locate(found.span) : body.span,
      found?.message ?? `This is not valid Jinja: ${error.message}.`,
    );
  }
}

async function published(tokenizer: Tokenizer, span: Span): Promise<Record<"usual" | "withTools", ChatTemplate>> {
  const templates = await located("tokenizer-unavailable", span, () => tokenizer.chatTemplates());
  const [usual, withTools] = [templates.get("default"), templates.get("tool_use")];
  if (usual === undefined)
    throw new Refusal(
      "chat-template",
      span,
      `${tokenizer.name} has no chat template. Write one in Jinja below the settings.`,
    );
  try {
    const parsed = new ChatTemplate(usual);
    return { usual: parsed, withTools: withTools === undefined ? parsed : new ChatTemplate(withTools) };
  } catch (error) {
    if (!(error instanceof JinjaError)) throw error;
    throw new Refusal(
      "chat-template",
      span,
      `The chat template of ${tokenizer.name} cannot be read: ${error.message}.`,
    );
  }
}
