import { isAbsolute, relative, resolve } from "node:path";

/** A token can go by any name, so only parameters that are known to select content are kept. */
const HARMLESS_PARAMETER =
  /^(?:ref|ref_type|at|tag|branch|rev|v|version|api-version|raw|inline|download|format|path|file|name|group|kind)=/i;

export function isUrl(location: string): boolean {
  return /^https?:\/\//i.test(location);
}

/** Works on the text, since parsing would escape a template's braces. A path is returned as it is. */
export function withoutCredentials(location: string): string {
  if (!/^[a-z][a-z0-9+.-]*:\/\//i.test(location)) return location;
  // A password with a bare `/`, `?` or `#` makes the URL invalid, and must still not be shown.
  const userInfo = URL.canParse(location) ? /\/\/[^/?#]*@/ : /\/\/.*@/s;
  const [base = "", ...query] = location.replace(userInfo, "//").replace(/#.*/s, "").split("?");
  const kept = query
    .join("?")
    .split("&")
    .filter((parameter) => HARMLESS_PARAMETER.test(parameter));
  return kept.length > 0 ? `${base}?${kept.join("&")}` : base;
}

/** For what another program or library says, which may repeat a URL. */
export function scrubbed(text: string): string {
  return text.replace(/\b[a-z][a-z0-9+.-]{0,20}:\/\/[^\s"']+/gi, withoutCredentials);
}

/** A location as the lock may hold it: without credentials, and relative unless it is an absolute path elsewhere. */
export function portable(location: string, base: string, projectRoot: string): string {
  if (location.includes("://")) return withoutCredentials(location);
  const path = relative(projectRoot, resolve(base, location)).replaceAll("\\", "/") || ".";
  return isAbsolute(location) && path.startsWith("..") ? location : path;
}
