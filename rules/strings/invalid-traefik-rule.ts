import { defineRule, fieldsAt, nearest, quoted, writtenText } from "../../src/api/index.ts";
import { bracketFault, escapeFault, STRING } from "./brackets.ts";
import { type Fault, findingAt } from "./fault.ts";

/** Those of Traefik 2 and 3, for HTTP and TCP. */
const MATCHERS =
  `ALPN ClientIP Header HeaderRegexp Headers HeadersRegexp Host HostHeader HostRegexp HostSNI HostSNIRegexp
  Method Path PathPrefix PathRegexp Query QueryRegexp`.split(/\s+/);
const TOKENS = new RegExp(`${STRING.source}|&&|\\|\\||\\w+|\\S`, "g");
/** What may follow each sort of token. */
const NEXT: Readonly<Record<string, readonly string[]>> = {
  operator: ["matcher", "group", "operator!"],
  group: ["matcher", "group", "operator!"],
  matcher: ["call"],
  call: ["string"],
  string: ["comma", "close"],
  comma: ["string", "close"],
  close: ["close", "operator", "end"],
};

export default defineRule({
  id: "invalid-traefik-rule",
  outcome: "breaks",
  summary: "A Traefik route's `match` does not parse.",
  why: "Traefik logs the fault and leaves the route out, so its requests get a 404.",
  cure: "Put each value in backticks, and join matchers with `&&` or `||`.",
  source: "https://github.com/traefik/traefik/blob/master/pkg/rules/parser.go",
  kinds: ["traefik.io", "traefik.containo.us"].flatMap((group) => [
    `IngressRoute.${group}`,
    `IngressRouteTCP.${group}`,
  ]),
  check(object, { report }) {
    for (const field of fieldsAt("spec.routes[*].match", object)) {
      const text = writtenText(field);
      // A variable in a string stays in it. Anywhere else it may be any part of the rule.
      if (!text?.trim() || /[$<{]/.test(text.replace(new RegExp(STRING, "g"), ""))) continue;
      const fault = bracketFault(text) ?? escapeFault(text) ?? tokenFault(text);
      if (!fault) continue;
      const message = `the rule does not parse: ${fault.message}`;
      report(findingAt(field, { ...fault, message, effect: "Traefik leaves the route out" }));
    }
  },
});

function sortOf(token: string, previous: string): string {
  if (token === "(") return previous === "matcher" ? "call" : "group";
  if (/^["`]/.test(token)) return "string";
  if (/^\w/.test(token)) return "matcher";
  return { "&&": "operator", "||": "operator", "!": "operator!", ",": "comma", ")": "close" }[token] ?? "";
}

function tokenFault(text: string): Fault | undefined {
  let previous = "operator";
  for (const { 0: token, index } of text.matchAll(TOKENS)) {
    const range = { start: index, end: index + token.length };
    const sort = sortOf(token, previous);
    if (!NEXT[previous]?.includes(sort)) {
      const help = previous === "call" ? "put the value in backticks" : undefined;
      return { range, message: `${quoted(token)} cannot stand here`, help };
    }
    if (sort === "matcher" && !MATCHERS.some((name) => name.toLowerCase() === token.toLowerCase()))
      return { range, message: `there is no matcher ${quoted(token)}`, suggestion: nearest(token, MATCHERS) };
    previous = sort.replace("!", "");
  }
  return previous === "close"
    ? undefined
    : { range: { start: text.length, end: text.length }, message: "it ends too early" };
}
