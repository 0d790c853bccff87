import { problem, type Problem } from "../../problems";
import { quote } from "../../text/phrases";
import { firstIndex, overlaps, type Span } from "../../text/span";
import type { Sequence, Token } from "../../tokens/model-input";
import { cutTokens, joinParts, type PartedText, type Piece } from "../../tokens/sequence";
import type { Tokenizer } from "../../tokens/tokenizer";
import { controlTokenWarnings, tokensKeepingMarkers } from "../control-tokens";
import type { LocatedText } from "../front-matter";
import { needs, pastModelWarning } from "../losses";
import { TRAILING_SPACE } from "../trailing-space";
import type { Conversation } from "./conversation";
import { isAssistant, roleOf, type Message } from "./messages";

export interface Chat {
  readonly tokenizer: Tokenizer;
  readonly maxLength: number | undefined;
  readonly promptsGeneration: boolean;
  readonly body: LocatedText;
  /** Where the messages are shown, and what is wrong with them. */
  readonly spans: Readonly<Record<"implied" | "column" | "length", Span>>;
}

/** The template's own text is placed in the body where it can be found there, word by word. */
function partsOf({ text, contents }: Conversation, messages: readonly Message[], { body, spans }: Chat): PartedText {
  const own = (stretch: string): Piece[] =>
    (body.text ? (stretch.match(/\s+|<[^\s<>]+>|[^\s<]+|</g) ?? []) : [stretch]).map((word) => {
      const start = word.trim().length > 1 ? body.text.indexOf(word) : -1;
      return {
        kind: "template",
        name: "template",
        text: word,
        source: start < 0 ? spans.implied : body.locate({ start, end: start + word.length }),
      };
    });
  let at = 0;
  const pieces = contents.flatMap(({ message, span }): Piece[] => [
    ...own(text.slice(at, span.start)),
    {
      kind: "field",
      name: roleOf(messages[message]),
      text: text.slice(span.start, (at = span.end)),
      source: spans.implied,
    },
  ]);
  return joinParts([...pieces, ...own(text.slice(at))]);
}

const spanOf = (token: Token | undefined): Span =>
  token?.origin.kind === "text" ? token.origin.span : { start: 0, end: 0 };

/** A turn takes in the special token that ends it, which the model must learn to give. */
function withEndToken(turn: Span, tokens: readonly Token[], text: string): Span {
  const next = firstIndex(tokens.length, (at) => spanOf(tokens[at]).end > turn.end);
  if (tokens[next - 1]?.isSpecial) return turn;
  const closing = tokens
    .slice(next, next + 8)
    .find((token) => token.isSpecial || text.slice(Math.max(turn.end, spanOf(token).start), spanOf(token).end).trim());
  return closing?.isSpecial ? { start: turn.start, end: spanOf(closing).end } : turn;
}

/** `turns` are used where the template does not mark the assistant's text itself. */
export async function chatSequence(
  chat: Chat,
  conversation: Conversation,
  messages: readonly Message[],
  turns: () => readonly Span[],
): Promise<{ sequence: Sequence; problems: Problem[] }> {
  const { tokenizer, maxLength } = chat;
  const parted = partsOf(conversation, messages, chat);
  const uncut = await tokensKeepingMarkers(tokenizer, parted);
  const spans = conversation.generated ?? turns().map((turn) => withEndToken(turn, uncut, parted.text));
  const isGenerated = (token: Token): boolean => {
    const span = spanOf(token);
    const turn = spans[firstIndex(spans.length, (at) => (spans[at]?.end ?? 0) > span.start)];
    return turn !== undefined && overlaps(turn, span);
  };
  const { kept, dropped } = cutTokens(parted.text, uncut, {
    keep: maxLength ?? Infinity,
    side: tokenizer.truncationSide,
    offset: 0,
    reason: `past max_length ${maxLength}`,
  });
  const mask = kept.map((token) => Number(isGenerated(token)));
  const sequence: Sequence = {
    name: "conversation",
    idsKey: "input_ids",
    source: chat.body.span,
    budget: maxLength ?? Infinity,
    needed: uncut.length,
    ...parted,
    tokens: kept,
    dropped,
    tracks: { assistant_mask: mask },
    marked: { title: "in the assistant mask", flags: mask },
  };
  const controls = controlTokenWarnings(tokenizer, sequence)
    .slice(0, 1)
    .map((found) => ({ ...found, span: chat.spans.column }));
  const lost = dropped.flatMap(({ tokens }) => tokens);
  return { sequence, problems: [...chatWarnings(chat, sequence, messages, lost.some(isGenerated)), ...controls] };
}

function chatWarnings(
  { tokenizer, promptsGeneration, spans, body }: Chat,
  sequence: Sequence,
  messages: readonly Message[],
  losesTurn: boolean,
): Problem[] {
  const { tokens, needed, budget, marked } = sequence;
  const [isCut, fromRight] = [needed > budget, tokenizer.truncationSide === "right"];
  const problems: Problem[] = [];
  const cut = (code: Problem["code"], effect: string): unknown =>
    problems.push(problem(code, spans.length, `${needs(sequence)}, so ${effect}.`));

  if (promptsGeneration) {
    if (isCut && fromRight) cut("cue-cut", "the generation prompt is cut off");
    else if (/^[ Ġ▁]+$/.test(tokens.at(-1)?.piece ?? ""))
      problems.push(problem("trailing-space", body.span, TRAILING_SPACE));
  } else if (!marked?.flags.includes(1)) {
    const cause = messages.some(isAssistant)
      ? "The template marks no token as the assistant's"
      : "No message is the assistant's";
    if (losesTurn)
      cut("no-assistant-tokens", "all of the assistant's tokens are cut off, and nothing is left to train on");
    else
      problems.push(
        problem(
          "no-assistant-tokens",
          spans.column,
          `${cause}, so there is nothing to train on. For prompts, set \`add_generation_prompt: true\`.`,
        ),
      );
  } else if (losesTurn && fromRight) {
    cut("end-token-cut", "the assistant's last turn is cut off before its end token");
  } else if (!tokens.some(({ isSpecial }, at) => isSpecial && marked.flags[at])) {
    const message =
      "No special token ends the assistant's turns within their mask, so the model does not learn to stop.";
    problems.push(problem("no-end-token", body.text ? body.span : spans.column, message));
  }
  if (isCut && !fromRight) cut("cue-cut", "its beginning is cut off, and any system prompt with it");

  const start = tokenizer.roles.bos_token;
  if (start && tokens[0]?.id === start.id && tokens[1]?.id === start.id)
    problems.push(problem("double-special-token", body.span, `The text starts with ${quote(start.text)} twice.`));
  else if (tokens[0] && tokens[0].id === tokenizer.frame.before[0]) {
    const message = `The text starts with ${quote(tokens[0].piece)}, which ${tokenizer.name} also adds by itself. Tokenize it with \`add_special_tokens=False\`, as is done here, or the model gets two start tokens.`;
    problems.push(problem("start-token-in-text", spans.column, message));
  }
  return [...problems, ...pastModelWarning(tokenizer, tokens.length, spans.length)];
}
