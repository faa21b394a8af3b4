import { readFileSync } from "node:fs";
import { join } from "node:path";

// The bundle is in dist/, one level below the package's root; this source file is two below it.
declare const BUNDLED: true | undefined;

/** A path inside the installed package, such as `schemas`. */
export function packagePath(...parts: string[]): string {
  return join(__dirname, typeof BUNDLED === "undefined" ? "../.." : "..", ...parts);
}

declare const VERSION: string | undefined;

export const PACKAGE_VERSION: string = typeof VERSION === "undefined" ? "0.0.0" : VERSION;

/** Where kubevet is published, as `https://HOST/OWNER/NAME`. */
export function packageUrl(): string {
  const { repository } = JSON.parse(readFileSync(packagePath("package.json"), "utf8")) as {
    repository: { url: string };
  };
  return repository.url.replace(/^git\+|\.git$/g, "");
}
