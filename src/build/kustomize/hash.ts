import { isObject, type Json, type JsonObject } from "../../base/json.ts";
import { withKey } from "../../base/json-edit.ts";
import { NOBODY } from "../../model/built.ts";
import { goJson } from "./go-json.ts";
import { textOf } from "./identity.ts";
import { changed, type Resource, remembered } from "./resource.ts";

/** So that no hash spells a word. */
const STAND_INS: Readonly<Record<string, string>> = { 0: "g", 1: "h", 3: "k", a: "m", e: "t" };

/** kustomize means to hash the name too, but looks it up in a way that always gives "". */
function hashOf(object: JsonObject): string {
  const { createHash } = require("node:crypto") as typeof import("node:crypto");
  const field = (key: string): Json => (isObject(object[key]) ? object[key] : textOf(object[key]));
  const extra = object.kind === "Secret" ? "stringData" : "binaryData";
  const hashed = {
    kind: field("kind"),
    name: "",
    data: field("data"),
    ...(object.kind === "Secret" && { type: field("type") }),
    ...(isObject(object[extra]) && { [extra]: object[extra] }),
  };
  const hex = createHash("sha256").update(goJson(hashed)).digest("hex");
  return hex.slice(0, 10).replace(/[013ae]/g, (digit) => STAND_INS[digit] ?? digit);
}

export function withHashes(resources: readonly Resource[]): readonly Resource[] {
  return resources.map((resource) => {
    const { value } = resource.built;
    if (!resource.needsHash || !isObject(value.metadata)) return resource;
    const metadata = withKey(value.metadata, "name", `${resource.id.name}-${hashOf(value)}`);
    return changed(remembered(resource), { ...value, metadata }, NOBODY, true);
  });
}
