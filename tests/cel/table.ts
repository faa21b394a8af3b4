import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Json } from "../../src/base/json.ts";
import type { Schema } from "../../src/model/schema.ts";

const read = (name: string) => readFileSync(join(__dirname, name), "utf8");

export const subject: { schema: Schema; value: Json } = JSON.parse(read("subject.json"));

export const table = [...read("expressions.txt").matchAll(/^(true|false|fails|refused) +(.+)$/gm)].map(
  ([, result, rule]) => ({ result: result!, rule: rule! }),
);
