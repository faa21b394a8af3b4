// Packs the VS Code extension, with the built server in it. The extension has its own dependencies, installed here.
import { execSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { licencesOf } from "./licences.mjs";

const root = fileURLToPath(new URL("..", import.meta.url));
const source = join(root, "editors/vscode");
const manifestIn = (folder) => JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
const { version } = manifestIn(root);
const { devDependencies: _tools, ...manifest } = manifestIn(source);
const packagePath = resolve(process.argv[2] ?? join(root, `kubevet-${version}.vsix`));

execSync("npm run install:vscode", { cwd: root, stdio: "inherit" });
const staged = mkdtempSync(join(tmpdir(), "kubevet-vsix-"));
try {
  const { metafile } = await build({
    absWorkingDir: root,
    entryPoints: [join(source, "extension.ts")],
    outfile: join(staged, "extension.js"),
    bundle: true,
    minify: true,
    metafile: true,
    platform: "node",
    target: "node20",
    external: ["vscode"],
  });
  writeFileSync(join(staged, "THIRD-PARTY-LICENSES.txt"), licencesOf(root, [metafile]));
  writeFileSync(join(staged, "package.json"), JSON.stringify({ ...manifest, version }, undefined, 2));
  // Without it, vsce warns that files may have been packed by mistake.
  writeFileSync(join(staged, ".vscodeignore"), "**/*.d.ts\n**/*.compiled\nserver/dist/index.js\nserver/dist/tool-*\n");
  cpSync(join(source, "README.md"), join(staged, "README.md"));
  cpSync(join(root, "LICENSE"), join(staged, "LICENSE"));
  for (const part of ["bin", "dist", "schemas"])
    cpSync(join(root, part), join(staged, "server", part), { recursive: true });
  const { createVSIX } = createRequire(join(source, "package.json"))("@vscode/vsce");
  await createVSIX({ cwd: staged, packagePath, dependencies: false, allowMissingRepository: true });
} finally {
  rmSync(staged, { recursive: true, force: true });
}
