import { defineRule, type Field, fieldsAt, type Json, mapsIn, quoted, suggesting } from "../../src/api/index.ts";

const WRAPPED = /^[“”‘]([^“”‘’\n]*)[“”’"]$|^"?([^“”‘’"\s]+)”$/;
const PROSE = /description|summary|message|title|text|comment|quote|motd/i;

export default defineRule({
  id: "typographic-quotes",
  outcome: "breaks",
  severity: "warning",
  summary: "A value is in curly quotes, as a word processor or a web page writes them.",
  why: "YAML takes only straight quotes for quotes, so the curly ones become part of the value.",
  cure: "Retype them as straight quotes.",
  source: "https://yaml.org/spec/1.2.2/#731-double-quoted-style",
  kinds: "*",
  check(object, { header, report }) {
    if (header.groupKind === "Secret" || header.kind === "CustomResourceDefinition") return;
    const isWrapped = (value: Json | undefined): boolean => typeof value === "string" && WRAPPED.test(value);
    for (const map of mapsIn(object)) {
      const members = map.value ?? {};
      for (const key in members) {
        const value = members[key];
        if (!(Array.isArray(value) ? value.some(isWrapped) : isWrapped(value)) || PROSE.test(key)) continue;
        const fields = Array.isArray(value) ? fieldsAt("[*]", map.get(key)) : [map.get(key)];
        for (const field of fields.filter((one): one is Field<string> => isWrapped(one.value))) {
          const text = field.value ?? "";
          const message = `the curly quotes are part of the value ${quoted(text)}`;
          report({ at: field.location, message, ...suggesting(field, text.replace(WRAPPED, "$1$2")) });
        }
      }
    }
  },
});
