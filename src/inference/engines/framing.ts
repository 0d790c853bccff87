// What goes around a prompt and ends an answer: nothing more for a T5, and its chat template for a chat model.

import { Failure } from "../../core/problems";
import type { Value } from "../../core/python/value";
import { ChatTemplate } from "../../core/templates/chat/conversation";
import { JinjaError } from "../../core/templates/chat/jinja";
import type { Tokenizer } from "../../core/tokens/tokenizer";

export interface Framing {
  /** Each is given the ids that the tokenizer makes, its own special tokens included. */
  input(ids: readonly number[]): readonly number[];
  label(ids: readonly number[]): readonly number[];
}

const [QUESTION, ANSWER] = ["\uE000", "\uE001"];

export const AS_IT_IS: Framing = { input: (ids) => ids, label: (ids) => ids };

export async function chatFraming(tokenizer: Tokenizer): Promise<Framing> {
  const source = (await tokenizer.chatTemplates()).get("default");
  if (source === undefined)
    throw new Failure(`${tokenizer.name} has no chat template. Use its instruction-tuned form.`);
  const message = (role: string, content: string): Map<string, Value> => new Map(Object.entries({ role, content }));
  const variables = new Map<string, Value>(Object.entries(tokenizer.roles).map(([role, { text }]) => [role, text]));
  let text: string;
  try {
    ({ text } = new ChatTemplate(source).render([message("user", QUESTION), message("assistant", ANSWER)], variables));
  } catch (error) {
    if (!(error instanceof JinjaError)) throw error;
    throw new Failure(`The chat template of ${tokenizer.name} cannot be used: ${error.message}.`);
  }
  const [start = "", middle = "", ending] = text.split(new RegExp(`[${QUESTION}${ANSWER}]`));
  const [before = [], between = [], after = []] = await tokenizer.encodeIds([start, middle, ending ?? ""]);
  const end = after.find((id) => tokenizer.isSpecial(id)) ?? tokenizer.roles.eos_token?.id;
  if (ending === undefined || end === undefined)
    throw new Failure(`The chat template of ${tokenizer.name} does not show a question and the end of its answer.`);
  const bare = (ids: readonly number[]): readonly number[] =>
    ids.slice(tokenizer.frame.before.length, ids.length - tokenizer.frame.after.length);
  return { input: (ids) => [...before, ...bare(ids), ...between], label: (ids) => [...bare(ids), end] };
}
