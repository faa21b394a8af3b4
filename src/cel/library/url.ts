import { quoted } from "../../base/text.ts";
import { PER_CHARACTER, spend } from "../budget.ts";
import { fail } from "../failure.ts";
import { BuiltMap, List, Tagged, type Value } from "../values.ts";
import type { Definition } from "./overload.ts";
import { escapedPath, isRequestUri, parseUrl, queryOf, type Url, unescaped } from "./url-text.ts";

export function urlFunctions(): Definition[] {
  const part = (signature: string, get: (url: Url) => Value): Definition => [
    `URL.${signature}`,
    ({ data, identity }: Tagged<Url>) => {
      spend(String(identity).length * PER_CHARACTER);
      return get(data);
    },
  ];
  return [
    ["isURL(string): bool", isRequestUri],
    ["url(string): URL", read],
    part("getScheme(): string", ({ scheme }) => scheme),
    part("getHost(): string", ({ host }) => unescaped(host)),
    part("getHostname(): string", ({ host }) => unescaped(host.replace(/:\d*$/, "").replace(/^\[(.*)\]$/, "$1"))),
    part("getPort(): string", ({ host }) => /:(\d*)$/.exec(host)?.[1] ?? ""),
    part("getEscapedPath(): string", escapedPath),
    part("getQuery(): map<string, list<string>>", queryMap),
  ];
}

function read(text: string): Tagged<Url> {
  const url = (parseUrl(text, "request") && parseUrl(text, "reference")) ?? fail(`${quoted(text)} is no URL`);
  return new Tagged("URL", url, url.scheme + text.slice(url.scheme.length).replace(url.path, () => escapedPath(url)));
}

function queryMap(url: Url): BuiltMap {
  const map = new BuiltMap();
  for (const [key, values] of queryOf(url)) map.set(key, List.of(values));
  return map;
}
