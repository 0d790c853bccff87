import { intentKind } from "./intent/kind";
import type { Kind } from "./kind";
import { queryKind } from "./query/kind";

export const KINDS: ReadonlyMap<string, Kind> = new Map<string, Kind>([
  ["query", queryKind],
  ["intent", intentKind],
]);
