// Between a row's values and the Jinja library's.

import { Environment, type Interpreter } from "@huggingface/jinja";
import { str, type Value } from "../../python/value";

export type RuntimeValue = ReturnType<Interpreter["evaluate"]>;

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
export function toRuntime(value: Value): RuntimeValue {
  if (typeof value === "string") return make.string(value);
  if (typeof value === "bigint") return make.integer(Number(value));
  if (typeof value === "number") return make.float(value);
  if (typeof value === "boolean") return make.boolean(value);
  if (value === null) return make.none(null);
  if (Array.isArray(value)) return make.list(value.map(toRuntime));
  return make.dict(new Map([...value].map(([key, item]) => [key, toRuntime(item)])));
}

export function fromRuntime({ type, value }: RuntimeValue): Value {
  if (type === "IntegerValue") return BigInt(value as number);
  if (Array.isArray(value)) return value.map(fromRuntime);
  if (value instanceof Map) return new Map([...value].map(([key, item]) => [key, fromRuntime(item)]));
  return typeof value === "function" ? "<function>" : (value ?? null);
}

export function isUndefined({ type }: RuntimeValue): boolean {
  return type === "UndefinedValue";
}

/** As Python prints it: `True`, `None` and a `repr`, where the library has `true`, nothing and JSON. */
export function printedText(value: RuntimeValue): string {
  return isUndefined(value) ? "" : str(fromRuntime(value));
}

/** Only of values that cannot change, as one that holds a namespace can. */
const sizes = new WeakMap<object, number>();

/** Its characters and items once it is printed: a list that holds another twice counts that twice. It stops past `most`. */
export function sizeOf({ type, value }: RuntimeValue, most = Infinity): number {
  if (typeof value === "string") return 1 + value.length;
  if (!Array.isArray(value) && !(value instanceof Map)) return 1;
  const known = sizes.get(value);
  if (known !== undefined) return known;
  let [size, isFixed] = [1, type !== "NamespaceValue"];
  for (const item of value.values() as Iterable<RuntimeValue>) {
    size += sizeOf(item, most - size);
    isFixed &&= typeof item.value !== "object" || item.value === null || sizes.has(item.value);
    if (size > most) return size;
  }
  if (isFixed) sizes.set(value, size);
  return size;
}
