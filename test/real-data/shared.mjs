import { existsSync } from "node:fs";
import { resolve } from "node:path";

const folder = resolve(process.env.LABELWRIGHT_SHARED ?? "../shared");
if (!existsSync(resolve(folder, "data")))
  throw new Error(`The public data is not in ${folder}. Set LABELWRIGHT_SHARED.`);

export const shared = (path) => resolve(folder, path);
