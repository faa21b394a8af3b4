// Runs a TypeScript tool: node scripts/run-tool.mjs tools/schemas/generate.ts [ARGUMENT...]
import { spawnSync } from "node:child_process";
import { rmSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { BUNDLED_FORMS } from "./bundled-forms.mjs";
import { dataModulesPlugin } from "./data-modules.mjs";
import { jsYamlPlugin } from "./js-yaml-patch.mjs";

const [entry, ...args] = process.argv.slice(2);
if (!entry) {
  console.error("usage: node scripts/run-tool.mjs TOOL.ts [ARGUMENT...]");
  process.exit(2);
}

// In dist/, like the product's own bundle, so that packagePath() finds the package's root.
const outfile = fileURLToPath(new URL(`../dist/tool-${process.pid}.cjs`, import.meta.url));
await build({
  entryPoints: [entry],
  plugins: [dataModulesPlugin, jsYamlPlugin],
  alias: BUNDLED_FORMS,
  outfile,
  bundle: true,
  platform: "node",
  define: { BUNDLED: "true" },
});
const { status } = spawnSync(process.execPath, [outfile, ...args], { stdio: "inherit" });
rmSync(outfile);
process.exit(status ?? 1);
