import type { Json } from "../../src/base/json.ts";
import type { Schema } from "../../src/model/schema.ts";
import type { Random } from "./random.ts";

const words = (text: string): string[] => text.trim().split(/\s+/);

const NAMES =
  words(`a 1 0 80 web Web my_name my.name 1st -a a- a--b a..b .a a. . .. ..a * a/b a/b/c /a a/ a:b a=b a%b a,b é
  example.com example.com/name Example.com/Name kubernetes.io/name k8s.io/name system-name None true`);
const PATHS = words("/ // /a/b /a//b /a/../b /a/. ../a a/.. /a/* /a*b /%2F *.example.com a.*.com */* */scale pods/*");
const ADDRESSES =
  words(`10.96.3.3 010.096.003.004 192.0.2.300 0.0.0.0 127.0.0.1 169.254.0.9 224.0.0.9 :: ::1 fe80::1 fd00:10:96::9
  2001:DB8::0:1 ::ffff:192.0.2.1 0.0.0.0/0 ::/0 10.0.0.5/24 10.1.0.0/16 10.0.0.0/33 010.0.0.0/8 fd00::/64 ::ffff:10.1.0.0/112`);
const URLS =
  words(`https://example.com http://example.com https:// HTTPS://a:1/b https://a:b https://u@a https://a?b https://a?
  https://a#b https://a/%zz https://[::1]:8443`);
const LENGTHS = [15, 16, 52, 53, 63, 64, 253, 254];
const STRINGS = [" ", "a b", "a\nb", ...NAMES, ...LENGTHS.map((length) => "a".repeat(length))];

const NUMBERS = [-2, -1, 0, 1, 2, 9, 10, 30, 31, 100, 101, 255, 256, 511, 512, 599, 600, 1000, 1001, 10_000, 10_001]
  .concat([10_250, 20_000, 20_001, 30_080, 65_535, 65_536, 86_400, 86_401, 1e9, 1e9 + 1, 2 ** 31 - 1, 2 ** 31])
  .concat([2 ** 32, 2 ** 32 + 1]);
const QUANTITIES = [0, 1, -1, 0.5, 2, ...words("0 1m 100u 1500m -1Mi 1Ki 1M 3Mi 1Gi 1G 1e3 900Ti 1GB 1K Mi 1.5 ten")];
const PERCENTAGES = words("0% 1% 50% 100% 101% -1% 1.5% % 1 8080 http");
const BYTES = words("e30= e30 W10= bnVsbA== YWJj YW-j !!!!");
const TIMES = words("2024-05-01T10:00:00Z 2024-05-01T10:00:00.000000Z 2024-05-01T10:00:00+02:00 2024-05-01 now");

export const WRONG_TYPES: readonly Json[] = ["text", "1", 1, 1.5, true, [], ["text"], [{}], {}, { key: "text" }];

export function zeroOf(schema: Schema): Json {
  const zeros: Record<string, Json> = { string: "", boolean: false, array: [], object: {} };
  return zeros[schema.type ?? ""] ?? 0;
}

/** A value of the right type that lies on or near some limit. */
export function edgeValue(schema: Schema, random: Random, old?: Json): Json | undefined {
  if (schema.format === "quantity") return random.pick(QUANTITIES);
  if (schema.format === "byte") return random.pick(BYTES);
  if (schema.format === "date-time" || schema.format === "micro-time") return random.pick(TIMES);
  if (schema.format === "int-or-string") return random.pick(random.pick<Json[]>([NUMBERS, PERCENTAGES, STRINGS]) ?? []);
  if (schema.type === "boolean") return typeof old === "boolean" ? !old : !random.oneIn(3);
  if (schema.type === "integer") return random.pick(NUMBERS);
  return schema.type === "string" ? edgeText(typeof old === "string" ? old : "", random) : undefined;
}

/** Half of the time, text of the same sort as the old: an address for an address, a path for a path. */
export function edgeText(old: string, random: Random): string | undefined {
  if (random.oneIn(2)) return random.pick(random.oneIn(4) ? [...PATHS, ...ADDRESSES, ...URLS] : STRINGS);
  if (/^[\da-f]+[.:][\da-f.:/]+$/.test(old)) return random.pick(ADDRESSES);
  if (old.startsWith("https:")) return random.pick(URLS);
  return random.pick(/^\/|\*/.test(old) ? PATHS : STRINGS);
}

/** The old value, slightly changed. */
export function nearValue(old: Json, random: Random): Json | undefined {
  if (typeof old === "number") return random.pick([old - 1, old + 1, -old, old * 10, String(old)]);
  if (typeof old !== "string") return undefined;
  const mark = random.pick([..." -._/:*x1"]) ?? "";
  const cut = random.below(old.length + 1);
  return random.pick([
    old.toLowerCase(),
    old.toUpperCase(),
    old.charAt(0).toUpperCase() + old.slice(1),
    old + mark,
    mark + old,
    old.slice(0, cut) + mark + old.slice(cut),
    old.slice(0, cut) + old.slice(cut + 1),
    old.slice(0, cut),
    old.padEnd(random.pick(LENGTHS) ?? 0, "a"),
    old.padStart(random.pick(LENGTHS) ?? 0, "a"),
  ]);
}
