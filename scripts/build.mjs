// Bundles the entry points into dist/, and puts this platform's native addons beside them.

import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, relative } from "node:path";
import { build } from "esbuild";
import { writeEnglishVerbs } from "./lib/english-verbs.mjs";
import { root } from "./lib/project.mjs";

const dist = join(root, "dist");
const TRANSFORMERS = "@huggingface/transformers";
const require = createRequire(import.meta.url);

/** @type {import("esbuild").BuildOptions} */
const common = {
  absWorkingDir: root,
  bundle: true,
  sourcemap: true,
  logLevel: "warning",
  minifySyntax: true,
  minifyWhitespace: true,
};

/** @type {import("esbuild").BuildOptions} */
const forNode = {
  ...common,
  platform: "node",
  target: "node20",
  // jsonc-parser's CommonJS build hides its imports from bundlers.
  alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" },
  external: ["vscode", "tokenizers", "onnxruntime-node", "onnxruntime-common", TRANSFORMERS],
  // `import()` of an addon becomes `require`, which works in the extension host too.
  supported: { "dynamic-import": false },
};

/**
 * Copies the wanted files of a package into dist/node_modules, where the bundles find them wherever they are installed.
 * @param {string} name
 * @param {RegExp} wanted
 */
function copyPackage(name, wanted) {
  const folder = join(root, "node_modules", name);
  for (const entry of readdirSync(folder, { recursive: true, withFileTypes: true })) {
    const path = relative(folder, join(entry.parentPath, entry.name)).replaceAll("\\", "/");
    if (!entry.isFile() || !(wanted.test(path) || /^(package\.json|LICENSE)$/.test(path))) continue;
    const target = join(dist, "node_modules", name, path);
    if (existsSync(target) && readFileSync(target).equals(readFileSync(join(folder, path)))) continue;
    mkdirSync(dirname(target), { recursive: true });
    copyFileSync(join(folder, path), target);
  }
}

/** Apart, so that only a run with an ONNX model loads it, and without the image library that it insists on. */
async function bundleTransformers() {
  const folder = join(dist, "node_modules", TRANSFORMERS);
  await build({
    ...forNode,
    sourcemap: false,
    logLevel: "error",
    entryPoints: [require.resolve(TRANSFORMERS)],
    alias: { sharp: "./scripts/lib/no-images.cjs" },
    outfile: join(folder, "index.js"),
  });
  copyFileSync(join(root, "node_modules", TRANSFORMERS, "LICENSE"), join(folder, "LICENSE"));
}

async function writeSettingsSchema() {
  const outfile = join(root, "out", "settings-schema.cjs");
  const contents = `import { toJSONSchema } from "zod/mini";
    import { settingsSchema } from "./src/core/settings";
    export const schema = toJSONSchema(settingsSchema, { target: "draft-7", io: "input" });`;
  await build({ ...forNode, sourcemap: false, stdin: { contents, resolveDir: root }, outfile });
  writeFileSync(join(dist, "labelwright.schema.json"), JSON.stringify(require(outfile).schema, null, 2));
}

// dist/node_modules stays: Windows cannot replace an addon that an open editor has loaded.
rmSync(join(dist, "webview"), { recursive: true, force: true });
writeEnglishVerbs();
await Promise.all([
  bundleTransformers(),
  build({
    ...forNode,
    entryPoints: ["extension", "server", "inference", "cli"].map((out) => ({ in: `src/${out}/main.ts`, out })),
    outdir: dist,
  }),
  build({
    ...common,
    target: "es2022",
    entryPoints: ["preview", "classify", "stats", "report", "workbench"].map((out) => ({
      in: `src/webview/${out}/main.tsx`,
      out,
    })),
    outdir: join(dist, "webview"),
    loader: { ".ttf": "file" },
  }),
]);
await writeSettingsSchema();
copyFileSync(join(root, "src", "inference", "onnx", "lane.cjs"), join(dist, "lane.cjs"));

const { platform, arch } = process;
copyPackage("tokenizers", new RegExp(`^index\\.js$|\\.${platform}-${arch}(-\\w+)?\\.node$`));
copyPackage("onnxruntime-node", new RegExp(`^dist/.*\\.js$|^bin/[^/]+/${platform}/${arch}/`));
copyPackage("onnxruntime-common", /^dist\/cjs\/.*\.(js|json)$/);
