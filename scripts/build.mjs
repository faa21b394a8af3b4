// Bundles kubevet into dist/. Libraries that a plain check never needs get files of their own, read at first use.
import { execFileSync } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { BUNDLED_FORMS } from "./bundled-forms.mjs";
import { dataModulesPlugin } from "./data-modules.mjs";
import { jsYamlPlugin } from "./js-yaml-patch.mjs";
import { libraryTrimsPlugin } from "./library-trims.mjs";
import { licencesOf } from "./licences.mjs";

const root = fileURLToPath(new URL("..", import.meta.url));
const { version } = JSON.parse(readFileSync(`${root}package.json`, "utf8"));

const common = {
  absWorkingDir: root,
  bundle: true,
  platform: "node",
  format: "cjs",
  target: "node20.19",
  // Names too: with them kept, each module gets a label, and V8 takes quadratic time over those at every start.
  minify: true,
  // The launcher runs the bundle as a plain script, which has `require` and no `import()`.
  supported: { "dynamic-import": false },
  alias: BUNDLED_FORMS,
  metafile: true,
  logLevel: "warning",
};

/** Points each `require("library")` in our own code at dist/vendor, and notes which there are. */
function lazyLibrariesPlugin(libraries) {
  return {
    name: "lazy-libraries",
    setup(bundler) {
      bundler.onResolve({ filter: /^[^./]/ }, ({ path, kind, importer }) => {
        if (kind !== "require-call" || importer.includes("node_modules") || isBuiltin(path)) return undefined;
        const name = path.replace(/\W+/g, "-").replace(/^-/, "");
        libraries.set(name, path);
        return { path: `./vendor/${name}.js`, external: true };
      });
    },
  };
}

rmSync(`${root}dist`, { recursive: true, force: true });
const libraries = new Map();
const own = await build({
  ...common,
  entryPoints: { kubevet: "src/cli/main.ts", index: "src/index.ts", launcher: "src/cli/launcher.ts" },
  outdir: "dist",
  define: { BUNDLED: "true", VERSION: JSON.stringify(version) },
  plugins: [dataModulesPlugin, jsYamlPlugin, lazyLibrariesPlugin(libraries)],
});
const vendored = await Promise.all(
  Array.from(libraries, ([name, path]) =>
    build({
      ...common,
      stdin: { contents: `module.exports = require(${JSON.stringify(path)});`, resolveDir: root },
      outfile: `dist/vendor/${name}.js`,
      plugins: [libraryTrimsPlugin],
    }),
  ),
);
const metafiles = [own, ...vendored].map(({ metafile }) => metafile);
// The launcher reads these as ASCII, and esbuild escapes all but regular expressions.
const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
for (const path of metafiles.flatMap(({ outputs }) => Object.keys(outputs))) {
  writeFileSync(root + path, readFileSync(root + path, "utf8").replace(/[\u0080-\uffff]/g, escaped));
}
writeFileSync(`${root}dist/THIRD-PARTY-LICENSES.txt`, licencesOf(root, metafiles));
execFileSync(process.execPath, ["scripts/run-tool.mjs", "tools/reference/write.ts", "examples"], {
  cwd: root,
  stdio: "inherit",
});
execFileSync(process.execPath, ["scripts/precompile.mjs"], { cwd: root, stdio: ["ignore", "ignore", "inherit"] });
