// Runs a chat template as transformers sets Jinja up, and within limits: a template may come from anyone.

import { Environment, Interpreter, parse, Template, tokenize } from "@huggingface/jinja";
import { messageOf } from "../../problems";
import type { Value } from "../../python/value";
import { number, quote } from "../../text/phrases";
import { FILTERS, METHODS, type Argument } from "./builtins";
import { fromRuntime, isUndefined, printedText, sizeOf, toRuntime, type RuntimeValue } from "./values";

/** Python's sandbox has the same limit. */
const MAX_RANGE = 100_000;
const TIME_LIMIT_MS = 2000;
/** How large a value may be, in characters and items. `tojson` can make six characters of one. */
const MOST_SIZE = { always: 1_000_000, timesTheInput: 10 };

export class JinjaError extends Error {
  constructor(
    message: string,
    /** The variable or key that was not defined, where that is the cause. */
    readonly undefinedName?: string,
  ) {
    super(message);
  }
}

/** It would happen for other rows too, at the same cost. */
export class JinjaTooSlow extends JinjaError {}

export type Program = ReturnType<typeof parse>;
type Statement = Parameters<Interpreter["evaluate"]>[0];

type Child = "operand" | "filter" | "callee" | "object" | "property" | "left" | "right" | "operator" | "key";

/** What is read of the library's nodes, whose types it does not export. */
interface Node extends NonNullable<Statement>, Partial<Record<Child, Node>> {
  readonly value?: unknown;
  readonly args?: readonly Node[];
  /** In a node of ours, which hands the library an operand that is already evaluated. */
  readonly known?: RuntimeValue;
}

const STATEMENTS = new Set([
  "If",
  "For",
  "Set",
  "Macro",
  "CallStatement",
  "FilterStatement",
  "Comment",
  "Break",
  "Continue",
  "StringLiteral",
]);
const BODIES = ["body", "alternate", "defaultBlock"];

/** The expressions whose values are printed. */
const printed = new WeakSet<object>();

export function parseJinja(source: string): Program {
  try {
    const program = parse(tokenize(source, { lstrip_blocks: true, trim_blocks: true }));
    markPrinted(program);
    return program;
  } catch (error) {
    // The parser runs off the end of its tokens where a block is not closed.
    throw new JinjaError(error instanceof TypeError ? "it ends too soon" : messageOf(error));
  }
}

function markPrinted(node: object): void {
  for (const [key, children] of Object.entries(node)) {
    if (!BODIES.includes(key) || !Array.isArray(children)) continue;
    for (const child of children as { type: string }[]) {
      if (STATEMENTS.has(child.type)) markPrinted(child);
      else printed.add(child);
    }
  }
}

class LimitedInterpreter extends Interpreter {
  lastUndefined?: string;
  private lastUndefinedNode?: Node;
  private readonly deadline = Date.now() + TIME_LIMIT_MS;

  constructor(
    environment: Environment,
    private readonly mostSize: number,
    private readonly onUndefinedPrinted?: (name: string) => void,
  ) {
    super(environment);
  }

  override evaluate(node: Node | undefined, environment: Environment): RuntimeValue {
    if (!node || node.known) return node?.known ?? super.evaluate(node, environment);
    if (Date.now() > this.deadline)
      throw new JinjaTooSlow(`it ran for longer than the limit of ${TIME_LIMIT_MS / 1000} seconds`);
    const result = this.asPython(node, environment);
    const { value } = result;
    if (sizeOf(result, this.mostSize) > this.mostSize)
      throw new JinjaError("it makes a text or a list that is past the limit of size");
    const name = node.type === "Identifier" ? node.value : node.property?.value;
    if (isUndefined(result) && typeof name === "string") {
      // In `message.content.strip()`, it is `content` that is missing, not `strip`.
      if (!node.object || this.lastUndefinedNode !== node.object) this.lastUndefined = name;
      this.lastUndefinedNode = node;
      if (printed.has(node)) this.onUndefinedPrinted?.(name);
    }
    return printed.has(node) && typeof value !== "string" ? toRuntime(printedText(result)) : result;
  }

  private asPython(node: Node, environment: Environment): RuntimeValue {
    const valueOf = (operand: Node | undefined): RuntimeValue => this.evaluate(operand, environment);
    const known = (value: RuntimeValue): Node => ({ type: "Known", known: value });
    const argumentsOf =
      ({ args = [] }: Node): Argument =>
      (index, name) => {
        const given = args.find(({ key }, at) => (key ? key.value === name : at === index));
        return given && fromRuntime(valueOf(given.key ? (given.value as Node) : given));
      };
    let rest = node;

    const filter = node.type === "FilterExpression" && FILTERS.get((node.filter?.callee ?? node.filter)?.value);
    if (filter) return toRuntime(filter(valueOf(node.operand), argumentsOf(node.filter ?? node)));
    const method = node.type === "CallExpression" && METHODS.get(node.callee?.property?.value);
    if (method && node.callee) {
      const subject = valueOf(node.callee.object);
      if (typeof subject.value === "string") return toRuntime(method(subject.value, argumentsOf(node)));
      if (isUndefined(subject)) throw new Error("A method is called on an undefined value");
      rest = { ...node, callee: { ...node.callee, object: known(subject) } };
    }
    if (node.type === "BinaryExpression" && (node.operator?.value === "*" || node.operator?.value === "~")) {
      const [left, right] = [valueOf(node.left), valueOf(node.right)];
      if (node.operator.value === "~") return toRuntime(printedText(left) + printedText(right));
      if (typeof left.value === "string" && right.type === "IntegerValue")
        return toRuntime(left.value.repeat(Math.max(0, right.value as number)));
      rest = { ...node, left: known(left), right: known(right) };
    }
    return super.evaluate(rest, environment);
  }
}

function range(first: number, stop?: number, step = 1): number[] {
  const [start, end] = stop === undefined ? [0, first] : [first, stop];
  const length = Math.max(0, Math.ceil((end - start) / step));
  if (!(length <= MAX_RANGE)) throw new Error(`a range is longer than the limit of ${number(MAX_RANGE)}`);
  return Array.from({ length }, (_, index) => start + index * step);
}

const GLOBALS = Object.entries({
  ...{ true: true, false: false, none: null, True: true, False: false, None: null },
  range,
  raise_exception(message: string) {
    throw new Error(message);
  },
  strftime_now: (format: string) => new Template("{{ strftime_now(format) }}").render({ format }),
});

export function runJinja(
  program: Program,
  variables: ReadonlyMap<string, Value>,
  onUndefinedPrinted?: (name: string) => void,
): string {
  const environment = new Environment();
  for (const [name, value] of GLOBALS) environment.set(name, value);
  let inputSize = 0;
  for (const [name, value] of variables) inputSize += sizeOf(environment.setVariable(name, toRuntime(value)));
  const mostSize = MOST_SIZE.always + MOST_SIZE.timesTheInput * inputSize;
  const interpreter = new LimitedInterpreter(environment, mostSize, onUndefinedPrinted);
  try {
    return interpreter.run(program).value as string;
  } catch (error) {
    if (error instanceof JinjaError) throw error;
    const name = /undefined ?value/i.test(messageOf(error)) ? interpreter.lastUndefined : undefined;
    throw new JinjaError(
      name === undefined ? messageOf(error).replace(/\.$/, "") : `${quote(name)} is not defined`,
      name,
    );
  }
}
