// A row's conversation, as transformers hands it to a chat template.

import { Refusal } from "../../problems";
import { JsonError, parseJson } from "../../python/json";
import { typeName, type Value } from "../../python/value";
import { number, quote, quoteAll } from "../../text/phrases";
import type { Span } from "../../text/span";

export type Message = Map<string, Value>;

const REASONING_KEYS = ["reasoning_content", "thinking", "reasoning"];

/** A CSV cell holds its list as JSON. */
export function listIn(cell: Value, column: string, span: Span): Value[] {
  let list = cell;
  try {
    if (typeof cell === "string" && /^\s*\[/.test(cell)) list = parseJson(cell);
  } catch (error) {
    if (!(error instanceof JsonError)) throw error;
    throw new Refusal("invalid-messages", span, `${quote(column)} is text that is not valid JSON: ${error.message}.`);
  }
  if (Array.isArray(list)) return list;
  throw new Refusal("invalid-messages", span, `${quote(column)} must be a list, and is ${typeName(list)}.`);
}

/** `needsRoles` where the template reads `role`, as all published ones do. */
export function messagesIn(cell: Value, column: string, needsRoles: boolean, span: Span): Message[] {
  const refuse = (message: string): never => {
    throw new Refusal("invalid-messages", span, message);
  };
  const list = listIn(cell, column, span);
  if (list.length === 0) refuse(`${quote(column)} has no messages.`);
  return list.map((item, index) => {
    const subject = `Message ${number(index + 1)}`;
    if (!(item instanceof Map))
      return refuse(`${subject} is ${typeName(item)}, not an object with \`role\` and \`content\`.`);
    const message = new Map([...item].filter(([, value]) => value !== null));
    if (needsRoles && !message.has("role"))
      refuse(
        `${subject} has ${quoteAll(message.keys()) || "no keys"}, and the chat template reads \`role\` and \`content\`.`,
      );
    const reasoning = REASONING_KEYS.map((key) => message.get(key)).find((value) => value !== undefined);
    return reasoning === undefined
      ? message
      : new Map([["thinking", reasoning], ...message, ["reasoning_content", reasoning]]);
  });
}

export function roleOf(message: Message | undefined): string {
  const role = message?.get("role") ?? message?.get("from");
  return typeof role === "string" ? role : "message";
}

export function isAssistant(message: Message | undefined): boolean {
  return /^(assistant|gpt|model)$/.test(roleOf(message));
}

/** A copy in which each text of the content has been through `change`. */
export function withTexts(message: Message, change: (text: string) => string): Message {
  const changed = (holder: Message, key: string): Message => {
    const value = holder.get(key);
    if (typeof value === "string") return new Map(holder).set(key, change(value));
    if (!Array.isArray(value)) return holder;
    return new Map(holder).set(
      key,
      value.map((block) => (block instanceof Map ? changed(block, "text") : block)),
    );
  };
  return changed(message, message.has("content") ? "content" : "value");
}
