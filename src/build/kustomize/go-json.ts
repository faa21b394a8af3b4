import { isList, isObject, type Json } from "../../base/json.ts";

/** JSON as Go writes it: keys in the order of their bytes, and the signs of HTML escaped. */
export function goJson(value: Json, indent = "", margin = ""): string {
  if (typeof value === "string") {
    const escaped = (sign: string): string => `\\u${sign.charCodeAt(0).toString(16).padStart(4, "0")}`;
    return JSON.stringify(value).replace(/[<>&\u2028\u2029]/g, escaped);
  }
  if (!isList(value) && !isObject(value)) return String(value);
  const inner = margin + indent;
  const parts = isList(value)
    ? value.map((item) => goJson(item, indent, inner))
    : Object.entries(value)
        .sort(([a], [b]) => Buffer.compare(Buffer.from(a), Buffer.from(b)))
        .map(([key, item]) => `${goJson(key)}:${indent && " "}${goJson(item, indent, inner)}`);
  const body = indent && parts.length > 0 ? `\n${inner}${parts.join(`,\n${inner}`)}\n${margin}` : parts.join();
  return isList(value) ? `[${body}]` : `{${body}}`;
}
