// Runs a chat template as transformers sets Jinja up, and within limits: a template may come from anyone.

import { Environment, Interpreter, parse, Template, tokenize } from "@huggingface/jinja";
import { messageOf } from "../../problems";
import { dumpJson } from "../../python/json";
import { str, type Value } from "../../python/value";
import { MAX_RECORD_LENGTH } from "../../text/lines";
import { number } from "../../text/phrases";

/** Python's sandbox has the same limit. */
const MAX_RANGE = 100_000;
const TIME_LIMIT_MS = 2000;

export class JinjaError extends Error {}
/** It would happen for other rows too, at the same cost. */
export class JinjaTooSlow extends JinjaError {}

export type Program = ReturnType<typeof parse>;
type Statement = Parameters<Interpreter["evaluate"]>[0];
type RuntimeValue = ReturnType<Interpreter["evaluate"]>;

/** What is read of the library's node, whose type it does not export. */
type FilterExpression = NonNullable<Statement> & {
  operand: Statement;
  filter: {
    value?: string;
    callee?: { value?: string };
    args?: (Statement & { key?: { value: string }; value: Statement })[];
  };
};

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

/** The library exports no classes of values, so one of each is made here to borrow its class. */
function maker<T>(example: unknown): (value: T) => RuntimeValue {
  const Class = new Environment().set("example", example).constructor as new (value: T) => RuntimeValue;
  return (value) => new Class(value);
}
const make = {
  string: maker<string>(""),
  integer: maker<number>(0),
  float: maker<number>(0.5),
  boolean: maker<boolean>(true),
  none: maker<null>(null),
  list: maker<RuntimeValue[]>([]),
  dict: maker<Map<string, RuntimeValue>>({}),
};

/** The library's own conversion would turn `1.0` into `1`, and reorder keys such as `"2"`. */
function toRuntime(value: Value): RuntimeValue {
  if (typeof value === "string") return make.string(value);
  if (typeof value === "bigint") return make.integer(Number(value));
  if (typeof value === "number") return make.float(value);
  if (typeof value === "boolean") return make.boolean(value);
  if (value === null) return make.none(null);
  if (Array.isArray(value)) return make.list(value.map(toRuntime));
  return make.dict(new Map([...value].map(([key, item]) => [key, toRuntime(item)])));
}

function fromRuntime({ type, value }: RuntimeValue): Value {
  if (type === "IntegerValue") return BigInt(value as number);
  if (Array.isArray(value)) return value.map(fromRuntime);
  if (value instanceof Map) return new Map([...value].map(([key, item]) => [key, fromRuntime(item)]));
  return typeof value === "function" ? "<function>" : (value ?? null);
}

class LimitedInterpreter extends Interpreter {
  private readonly deadline = Date.now() + TIME_LIMIT_MS;

  override evaluate(statement: Statement, environment: Environment): RuntimeValue {
    if (Date.now() > this.deadline)
      throw new JinjaTooSlow(`it ran for longer than the limit of ${TIME_LIMIT_MS / 1000} seconds`);
    const result = this.pythonFilter(statement, environment) ?? super.evaluate(statement, environment);
    const { value, type } = result;
    if (
      (typeof value === "string" && value.length > MAX_RECORD_LENGTH) ||
      (Array.isArray(value) && value.length > 10 * MAX_RANGE)
    )
      throw new JinjaError("it makes a text or a list that is past the limit of size");
    // The library prints `true`, JSON and nothing where Python prints `True`, a `repr` and `None`.
    const isPrinted = statement && printed.has(statement) && type !== "StringValue" && type !== "UndefinedValue";
    return isPrinted ? make.string(str(fromRuntime(result))) : result;
  }

  /** The library's `tojson` and `string` write `1` for `1.0`, and JSON for a `repr`. */
  private pythonFilter(statement: Statement, environment: Environment): RuntimeValue | undefined {
    if (statement?.type !== "FilterExpression") return undefined;
    const { operand, filter } = statement as FilterExpression;
    const name = filter.callee?.value ?? filter.value;
    if (name !== "tojson" && name !== "string") return undefined;
    const subject = this.evaluate(operand, environment);
    if (name === "string") return make.string(subject.type === "UndefinedValue" ? "" : str(fromRuntime(subject)));
    if (subject.type === "UndefinedValue") throw new JinjaError("`tojson` is given something that is not defined");
    const [ensureAscii, indent, separators, sortKeys] = ["ensure_ascii", "indent", "separators", "sort_keys"].map(
      (option, index) => {
        const given = filter.args?.find(({ key }, at) => (key ? key.value === option : at === index));
        return given && fromRuntime(this.evaluate(given.key ? given.value : given, environment));
      },
    );
    return make.string(
      dumpJson(fromRuntime(subject), {
        ensureAscii: Boolean(ensureAscii),
        indent:
          typeof indent === "bigint" ? " ".repeat(Number(indent)) : typeof indent === "string" ? indent : undefined,
        separators: Array.isArray(separators) ? separators.map(str) : undefined,
        sortKeys: Boolean(sortKeys),
      }),
    );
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

export function runJinja(program: Program, variables: ReadonlyMap<string, Value>): string {
  const environment = new Environment();
  for (const [name, value] of GLOBALS) environment.set(name, value);
  for (const [name, value] of variables) environment.setVariable(name, toRuntime(value));
  try {
    return new LimitedInterpreter(environment).run(program).value as string;
  } catch (error) {
    throw error instanceof JinjaError ? error : new JinjaError(messageOf(error).replace(/\.$/, ""));
  }
}
