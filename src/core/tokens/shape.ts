// The type that all the records of an export share, as Arrow needs them to.

export type Shape =
  | "number"
  | "text"
  /** Without an item, no list has had one yet. */
  | { readonly item: Shape | undefined }
  | { readonly fields: ReadonlyMap<string, Shape> };

/** A list's items are all of one shape, so the first speaks for them. */
export function shapeOf(value: unknown): Shape {
  if (typeof value === "number") return "number";
  if (Array.isArray(value)) return { item: value.length > 0 ? shapeOf(value[0]) : undefined };
  if (typeof value !== "object" || value === null) return "text";
  return { fields: new Map(Object.entries(value).map(([name, own]) => [name, shapeOf(own)])) };
}

export class ShapeClash extends Error {
  constructor(readonly field: string) {
    super(field);
  }
}

/** A shape that both fit, with a field that one lacks left empty. Where `known` `isFixed`, it must be that. */
export function mergeShapes(known: Shape | undefined, own: Shape, isFixed: boolean, field = ""): Shape {
  if (known === undefined && !isFixed) return own;
  if (known === own || (known === undefined && own === "number")) return own;
  if (typeof known !== "object" || typeof own !== "object") throw new ShapeClash(field);
  if ("item" in known && "item" in own)
    return { item: own.item ? mergeShapes(known.item, own.item, isFixed, field) : known.item };
  if (!("fields" in known) || !("fields" in own)) throw new ShapeClash(field);
  const fields = new Map(known.fields);
  for (const [name, shape] of own.fields) {
    if (isFixed && !fields.has(name)) throw new ShapeClash(name);
    fields.set(name, mergeShapes(fields.get(name), shape, isFixed, name));
  }
  return { fields };
}
