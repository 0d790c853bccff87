// What F5 runs first.

import { main, setUp } from "./lib/project.mjs";

await main(setUp);
