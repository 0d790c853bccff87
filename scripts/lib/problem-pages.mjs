// A page for each problem code, which the code links to in the editor. They are made from the manual's tables.

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./project.mjs";

const DOCS = "../../docs/";

const SEVERITIES = /** @type {Record<string, string>} */ ({
  error: "It is an **error**, so `labelwright check` fails on it.",
  warning: "It is a **warning**: nothing crashes, but the model may not learn what you meant.",
  info: "It is **advice**: worth a look, and it may be what you meant.",
});

/** By the headings of the manual's page. */
const TOPICS = /** @type {Record<string, string>} */ ({
  "Tag files": "tag-files.md",
  Templates: "templates.md",
  Audits: "audit.md",
  "Any file": "settings.md",
});

/** @param {string} folder Two below the project's. */
export function writeProblemPages(folder) {
  mkdirSync(folder, { recursive: true });
  const manual = readFileSync(join(root, "docs", "problems.md"), "utf8").replaceAll("](", `](${DOCS}`);
  for (const section of manual.split(/^## /m).slice(1)) {
    const [topic = "", ...lines] = section.split("\n");
    for (const line of lines.filter((own) => own.startsWith("| `"))) {
      const [, quoted = "", severity = "", meaning, fix] = line.split(/(?<!\\)\|/).map((cell) => cell.trim());
      const code = quoted.slice(1, -1);
      const page = [
        `# ${code}`,
        `${meaning}.`,
        SEVERITIES[severity],
        fix && `**Quick fix:** ${fix}.`,
        `To switch it off, or to give it another severity, add this to [\`labelwright.json\`](${DOCS}settings.md):`,
        `\`\`\`json\n{ "rules": { "${code}": "off" } }\n\`\`\``,
        `[${topic === "Any file" ? "Settings" : topic}](${DOCS}${TOPICS[topic]}) · [All problems](${DOCS}problems.md)`,
      ];
      writeFileSync(join(folder, `${code}.md`), `${page.filter(Boolean).join("\n\n")}\n`);
    }
  }
}
