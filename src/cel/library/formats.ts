import { isDate, isDateTime } from "../../base/dates.ts";
import {
  dns1035Label,
  dnsLabel,
  dnsSubdomain,
  type Format,
  labelValue,
  prefixOf,
  qualifiedName,
} from "../../model/names.ts";
import { List, Optional, Tagged } from "../values.ts";
import type { Definition } from "./overload.ts";
import { isRequestUri } from "./url-text.ts";

export function namedFormats(): Definition[] {
  const formats = new Map(
    Object.entries(formatsByName()).map(([name, format]) => [name, new Tagged("Format", format, name)]),
  );
  return [
    ...[...formats].map(([name, format]): Definition => [`format.${name}(): Format`, () => format]),
    ["format.named(string): optional<Format>", (name: string) => new Optional(formats.get(name))],
    ["Format.validate(string): optional<list<string>>", validate],
  ];
}

function validate({ data: format }: Tagged<Format>, text: string): Optional {
  const problem = format(text);
  return new Optional(problem === undefined ? undefined : List.of([problem]));
}

function formatsByName(): Record<string, Format> {
  const test =
    (wanted: string, passes: (text: string) => boolean): Format =>
    (text) =>
      passes(text) ? undefined : `must be ${wanted}`;
  return {
    dns1123Label: dnsLabel,
    dns1123Subdomain: dnsSubdomain,
    dns1035Label,
    dns1123LabelPrefix: prefixOf(dnsLabel),
    dns1123SubdomainPrefix: prefixOf(dnsSubdomain),
    dns1035LabelPrefix: prefixOf(dns1035Label),
    qualifiedName,
    labelValue,
    uri: test("a URI", isRequestUri),
    uuid: test("a UUID", (text) => /^[\da-f]{8}(?:-?[\da-f]{4}){3}-?[\da-f]{12}$/i.test(text)),
    byte: test("base64", (text) => text.length % 4 === 0 && /^[A-Za-z\d+/]+={0,2}$/.test(text)),
    date: test("a date", isDate),
    datetime: test("a date and time", isDateTime),
  };
}
