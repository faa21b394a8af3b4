import { digest } from "../base/digest.ts";
import { perObject } from "../base/lazy.ts";
import { ALWAYS } from "../base/memo.ts";
import { checkBuilt, senderOf } from "../engine/built.ts";
import type { ObjectResult } from "../engine/results.ts";
import { type Built, formerNames } from "../model/built.ts";
import { headerOf, idText, splitApiVersion } from "../model/object.ts";
import type { KindSchema } from "../model/schema.ts";
import type { Unit } from "../model/unit.ts";
import { isSecretKind } from "../report/secrets.ts";
import { isPlain } from "./builds.ts";
import type { Repository } from "./repository.ts";
import type { UnitSetup } from "./setups.ts";

/**
 * Overlays send most of a base's objects alike, and an edit leaves most of a unit's as they were. A Secret is left out,
 * so that no key is made of its values. `isKept`: the result is worth a place on the disk.
 */
export function checkOnce(
  built: Built,
  unit: Unit,
  setup: UnitSetup,
  repository: Repository,
  isKept: boolean,
): ObjectResult {
  const { value, id, gaps } = built;
  const applier = senderOf(value, unit);
  const header = headerOf(value);
  if (isPlain(unit) || !header.kind || isSecretKind(header.kind)) return checkBuilt(built, applier, setup);
  const { group, version } = splitApiVersion(header.apiVersion);
  const name = { group, version, kind: header.kind };
  const schema = setup.nearSchema(name);
  const circumstances = JSON.stringify([applier, schema && schemaKey(schema), formerNames(built), gaps]);
  const check = (): ObjectResult => {
    repository.settings.environmentOf(id.file);
    return checkBuilt(built, applier, setup.knowing(name, schema));
  };
  const key = `${digestOf(value)} ${digest(circumstances)} ${idText(id)}`;
  const { memo } = repository.tree;
  if (isKept) return memo.get("kept-object", key, check, ALWAYS);
  memo.inline("object");
  return memo.get("object", key, check);
}

/** Only a CRD of the repository can differ between two units under one set of settings. */
function schemaKey(kind: KindSchema): string {
  return kind.builtin
    ? "builtin"
    : `${kind.origin.source} ${kind.origin.label} ${kind.origin.file ? digestOf(kind) : ""}`;
}

const digestOf = perObject((value: Built["value"] | KindSchema) => digest(textOf(value)));

function textOf(value: Built["value"] | KindSchema): string {
  try {
    return JSON.stringify(value);
  } catch {
    return JSON.stringify(value, (_key, item: unknown) => (typeof item === "bigint" ? `${item}n` : item));
  }
}
