import { readFileSync } from "node:fs";
import builtinRules from "../../../rules/index.ts";
import type { Json } from "../../base/json.ts";
import { once } from "../../base/lazy.ts";
import { packagePath } from "../../system/package.ts";
import { type Guide, guideWith, listOf, merged, schemaGuide } from "./guide.ts";

function guideIn(name: string): Guide | undefined {
  return schemaGuide(JSON.parse(readFileSync(packagePath("schemas", name), "utf8")) as Json);
}

/** Of `.kubevet.yaml`. It asks nothing of the repository, whose config may be the very thing that is broken. */
export const configGuide = once(() => {
  const described = builtinRules.flatMap((rule) =>
    "summary" in rule ? [[rule.id, schemaGuide({ description: rule.summary })] as const] : [],
  );
  const rules = guideWith(Object.fromEntries(described));
  const more = guideWith({ rules, overrides: listOf(guideWith({ rules })), customRules: guideIn("pack.schema.json") });
  return merged(guideIn("config.schema.json"), more);
});
