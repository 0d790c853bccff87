import { main, setUp } from "./lib/project.mjs";

await main(setUp);
