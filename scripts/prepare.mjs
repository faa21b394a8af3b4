// npm runs this after `npm ci`, before `npm pack`, and when it installs kubevet from a git URL.
import { execSync } from "node:child_process";
import { existsSync, mkdirSync, realpathSync, unlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const run = (command) => execSync(command, { stdio: ["ignore", 2, 2] });
const clone = realpathSync(".");
const isInTemporaryClone = Boolean(process.env._PACOTE_NO_PREPARE_) && clone.includes("git-clone");

/**
 * `npm install -g GIT_URL` builds in a temporary clone with a second npm, which inherits `-g` and so links that clone
 * where the package belongs. The first npm would unpack through the link, delete the clone, and report success.
 */
function dropLinkToTemporaryClone() {
  const { npm_config_global: isGlobal, npm_config_global_prefix: prefix } = process.env;
  if (isGlobal !== "true" || !prefix) return;
  const home = join(prefix, process.platform === "win32" ? "" : "lib", "node_modules", "kubevet");
  if (!existsSync(home) || realpathSync(home) !== clone) return;
  unlinkSync(home);
  mkdirSync(home);
}

function build() {
  // A global install from git, which is what pre-commit does, gets here without the build's own dependencies.
  if (!existsSync("node_modules/esbuild")) {
    run("npm ci --global=false --prefix . --include=dev --ignore-scripts --no-audit --no-fund --prefer-offline");
  }
  run("node scripts/build.mjs");
  run("node node_modules/typescript/bin/tsc --project tsconfig.types.json");
}

// In its temporary clone, npm runs this script twice: to install the clone's dependencies, and then to pack it.
const BUILT = "node_modules/.kubevet-built";
if (existsSync(BUILT)) unlinkSync(BUILT);
else {
  build();
  if (isInTemporaryClone) writeFileSync(BUILT, "");
}
if (isInTemporaryClone) dropLinkToTemporaryClone();
