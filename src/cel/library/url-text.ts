import { parseIp } from "../../model/network.ts";

/** The parts of a URL as Go tells them apart, still escaped. */
export interface Url {
  readonly scheme: string;
  readonly user?: string;
  readonly host: string;
  readonly path: string;
  readonly query: string;
  readonly fragment: string;
}

const BAD_ESCAPE = /%(?![\da-f]{2})/i;
const PARTS = /^(?:([a-z][a-z\d+.-]*):)?([^?]*)(?:\?(.*))?$/is;

/** A request's target needs a scheme or an absolute path, and `#` is an ordinary character in it. */
export function parseUrl(text: string, as: "request" | "reference"): Url | undefined {
  const hash = as === "request" ? -1 : text.indexOf("#");
  const [body, fragment] = hash < 0 ? [text, ""] : [text.slice(0, hash), text.slice(hash + 1)];
  if (/[^ -~\u0080-\uffff]/.test(body) || BAD_ESCAPE.test(fragment)) return undefined;
  const [, scheme = "", rest = "", query = ""] = PARTS.exec(body) ?? [];
  const url = { scheme: scheme.toLowerCase(), host: "", path: rest, query, fragment };
  if (!rest.startsWith("/") && body !== "*") {
    // In `mailto:ada` nothing after the scheme is looked at.
    if (scheme) return { ...url, path: "" };
    if (as === "request" || /^[^/]*:/.test(rest)) return undefined;
  }
  if (BAD_ESCAPE.test(rest)) return undefined;
  if (!rest.startsWith("//") || (!scheme && (as === "request" || rest.startsWith("///")))) return url;
  const [authority = ""] = rest.slice(2).split("/", 1);
  const at = authority.lastIndexOf("@");
  const [user, host] = [at < 0 ? undefined : authority.slice(0, at), authority.slice(at + 1)];
  const isValid = /^[\w.:~!$&'()*+,;=%@-]*$/.test(user ?? "") && isHost(host);
  return isValid ? { ...url, user, host, path: rest.slice(2 + authority.length) } : undefined;
}

/** Whether Go takes the text as the target of an HTTP request. */
export function isRequestUri(text: string): boolean {
  return parseUrl(text, "request") !== undefined;
}

/** With its port. A host may escape only bytes beyond ASCII, and `%` itself. Go skips what comes before a `[`. */
function isHost(written: string): boolean {
  const host = written.slice(Math.max(0, written.lastIndexOf("[")));
  if (/[ #\\^`{|}]|%(?!25)[0-7]/.test(host)) return false;
  if (!host.startsWith("[")) return /^[^:]*$|:\d*$/.test(host);
  const [, address = ""] = /^\[(.*?)(?:%25.*)?\](?::\d*)?$/.exec(host) ?? [];
  return address.includes(":") && !!parseIp(address, "loose");
}

export function unescaped(text: string): string {
  return text.replace(/(?:%[\da-f]{2})+/gi, (run) => Buffer.from(run.replaceAll("%", ""), "hex").toString());
}

/** The path as it was written, unless that holds something that must be escaped. */
export function escapedPath({ path }: Url): string {
  if (/^[\w.~!$&'()*+,;=:@[\]%/-]*$/.test(path)) return path;
  const encode = (run: string): string => Buffer.from(run).toString("hex").toUpperCase().replace(/../g, "%$&");
  return unescaped(path).replace(/[^\w.~$&+,/:;=@-]+/g, encode);
}

/** A pair that holds `;` or a bad escape is left out. */
export function queryOf({ query }: Url): Map<string, string[]> {
  const values = new Map<string, string[]>();
  for (const pair of query.split("&")) {
    if (pair === "" || pair.includes(";") || BAD_ESCAPE.test(pair)) continue;
    const [key = "", ...value] = pair.replaceAll("+", " ").split("=").map(unescaped);
    const list = values.get(key) ?? [];
    list.push(value.join("="));
    values.set(key, list);
  }
  return values;
}
